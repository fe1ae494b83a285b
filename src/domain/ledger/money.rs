//! Money as integer minor units and a currency.

use iso_currency::Currency as Iso;
use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};

use crate::domain::text::{fold, one_line};

const MAX_MINOR_UNITS: u64 = 1_000_000_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    /// Wide enough for the sum of any number of records.
    pub minor_units: i128,
    pub currency: Currency,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct Currency(Iso);

impl TryFrom<String> for Currency {
    type Error = MoneyError;

    fn try_from(code: String) -> Result<Self, MoneyError> {
        Self::parse(&code)
    }
}

impl From<Currency> for &str {
    fn from(currency: Currency) -> Self {
        currency.code()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MoneyError {
    #[error("{0:?} is not an amount; write a plain number such as 1280 or 14.5")]
    Unreadable(String),
    #[error("{0:?} is not an ISO 4217 currency code, such as TWD, JPY or USD")]
    UnknownCurrency(String),
    #[error("the amount has more decimal places than {0} has")]
    TooPrecise(&'static str),
    #[error("the amount is over the limit of 10^15 minor units")]
    TooLarge,
}

impl Money {
    /// Reads an amount in major units, exactly: nothing is rounded.
    pub fn parse(amount: &str, currency: Currency) -> Result<Self, MoneyError> {
        let folded = fold(amount.trim());
        let plain = without_thousands_separators(&folded).unwrap_or(folded);
        let major = Decimal::from_str_exact(&plain)
            .or_else(|_| Decimal::from_scientific(&plain))
            .map_err(|_| match plain.parse::<f64>() {
            Ok(number) if number.is_finite() && number.abs() > 1.0 => MoneyError::TooLarge,
            _ => MoneyError::Unreadable(one_line(amount, 40)),
        })?;
        let minor = major
            .checked_mul(Decimal::from(currency.minor_per_major()))
            .filter(|minor| minor.abs() <= Decimal::from(MAX_MINOR_UNITS))
            .ok_or(MoneyError::TooLarge)?;
        if !minor.is_integer() {
            return Err(MoneyError::TooPrecise(currency.code()));
        }
        let minor_units = minor.to_i128().ok_or(MoneyError::TooLarge)?;
        Ok(Self { minor_units, currency })
    }

    /// For a number from a program that knows nothing of minor units.
    pub fn nearest(major: f64, currency: Currency) -> Result<Self, MoneyError> {
        Self::parse(&format!("{major:.*}", usize::from(currency.decimal_places())), currency)
    }

    /// For the result of arithmetic, to the smallest coin that people pay in.
    pub fn rounded(major: Decimal, currency: Currency) -> Result<Self, MoneyError> {
        let places = currency.cash_places().into();
        let strategy = RoundingStrategy::MidpointAwayFromZero;
        Self::exact(major.round_dp_with_strategy(places, strategy), currency)
    }

    pub fn exact(major: Decimal, currency: Currency) -> Result<Self, MoneyError> {
        Self::parse(&major.to_string(), currency)
    }

    /// Another amount in the same currency.
    pub fn with(self, minor_units: i128) -> Self {
        Self { minor_units, ..self }
    }

    pub fn negated(self) -> Self {
        self.with(-self.minor_units)
    }

    pub fn size(self) -> Self {
        self.with(self.minor_units.abs())
    }

    /// Divided by the count, to the nearest unit that people use.
    pub fn averaged(self, count: u64) -> Self {
        // Nobody counts Taiwan's cents.
        let unit =
            if self.currency == Currency::TWD { self.currency.minor_per_major().into() } else { 1 };
        let divisor = i128::from(count.max(1)) * unit;
        self.with((self.minor_units * 2 + divisor).div_euclid(divisor * 2) * unit)
    }

    pub fn is_negative(self) -> bool {
        self.minor_units < 0
    }

    /// Parts in proportion to the weights, in coins that exist. They add up exactly, since the
    /// first takes the odd units.
    pub fn divide(self, weights: &[Decimal]) -> Vec<Self> {
        let whole = weights.iter().try_fold(Decimal::ZERO, |sum, it| sum.checked_add(it.abs()));
        let part = |weight: &Decimal| {
            let exact = self.major().checked_mul(weight.abs())?.checked_div(whole?)?;
            Self::exact(exact.trunc_with_scale(self.currency.cash_places().into()), self.currency)
                .ok()
        };
        let mut parts = Vec::from_iter(weights.iter().map(|it| part(it).unwrap_or(self.with(0))));
        let odd = self.minor_units - parts.iter().map(|part| part.minor_units).sum::<i128>();
        if let Some(first) = parts.first_mut() {
            first.minor_units += odd;
        }
        parts
    }

    pub fn major(self) -> Decimal {
        let places = self.currency.decimal_places().into();
        Decimal::try_from_i128_with_scale(self.minor_units, places).unwrap_or_default().normalize()
    }

    /// The amount in major units as a JSON number, without a fraction where there is none.
    pub fn major_units(self) -> serde_json::Number {
        let (sign, whole, fraction) = self.digits();
        let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
        format!("{sign}{whole}{fraction}")
            .parse()
            .expect("digits with a sign and a point are a JSON number")
    }

    /// As a person whose currency is `home` would write it: `$1,280`, `US$14.50`, `¥500`.
    pub fn display(self, home: Currency) -> String {
        let (sign, whole, fraction) = self.digits();
        let mut text = format!("{sign}{}", self.currency.symbol(home));
        for (position, digit) in whole.chars().enumerate() {
            if position > 0 && (whole.len() - position).is_multiple_of(3) {
                text.push(',');
            }
            text.push(digit);
        }
        text.extend(fraction.map(|digits| format!(".{digits}")));
        text
    }

    /// The sign, the whole part, and the fraction unless it is zero.
    fn digits(self) -> (&'static str, String, Option<String>) {
        let per_major = u128::from(self.currency.minor_per_major());
        let size = self.minor_units.unsigned_abs();
        let places = usize::from(self.currency.decimal_places());
        let fraction = Some(size % per_major).filter(|fraction| *fraction > 0);
        (
            if self.minor_units < 0 { "-" } else { "" },
            (size / per_major).to_string(),
            fraction.map(|fraction| format!("{fraction:0places$}")),
        )
    }
}

/// `None` unless every comma is followed by exactly three digits, since `1,5` may mean 1.5.
fn without_thousands_separators(amount: &str) -> Option<String> {
    let mut groups = amount.split(',').skip(1);
    let is_grouped = groups.all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    is_grouped.then(|| amount.replace(',', ""))
}

impl Currency {
    /// Whether this is a bare sign or counter word, which names no currency in particular.
    pub fn means_own_money(sign: &str) -> bool {
        ["$", "元", "塊"].contains(&sign)
    }

    pub const JPY: Self = Self(Iso::JPY);
    pub const TWD: Self = Self(Iso::TWD);
    pub const USD: Self = Self(Iso::USD);

    /// Reads an ISO 4217 code, or a sign or name that means one currency only.
    pub fn parse(text: &str) -> Result<Self, MoneyError> {
        let folded = fold(text.trim());
        let code = match folded.as_str() {
            "nt$" | "ntd" | "nt" | "台幣" | "臺幣" | "新台幣" | "新臺幣" => "twd",
            "円" | "yen" | "日圓" | "日幣" | "日元" => "jpy",
            "us$" | "美金" | "美元" | "米ドル" => "usd",
            "€" | "euro" | "euros" | "歐元" | "ユーロ" => "eur",
            "£" | "英鎊" | "ポンド" => "gbp",
            "hk$" | "港幣" => "hkd",
            "rmb" | "人民幣" | "人民元" => "cny",
            "₩" | "韓元" | "韓幣" | "ウォン" => "krw",
            "฿" | "baht" | "泰銖" | "バーツ" => "thb",
            other => other,
        };
        Iso::from_code(&code.to_ascii_uppercase())
            .map(Self)
            .ok_or_else(|| MoneyError::UnknownCurrency(one_line(text, 20)))
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    fn decimal_places(self) -> u16 {
        self.0.exponent().unwrap_or(0)
    }

    /// Taiwan's dollar has cents on paper only.
    fn cash_places(self) -> u16 {
        if self == Self::TWD { 0 } else { self.decimal_places() }
    }

    fn minor_per_major(self) -> u32 {
        10_u32.pow(self.decimal_places().into())
    }

    /// A bare `$` always means the home currency, where that is a dollar.
    fn symbol(self, home: Self) -> String {
        let is_dollar = |currency: Self| {
            use Iso::{AUD, CAD, HKD, NZD, SGD, TWD, USD};
            matches!(currency.0, TWD | USD | HKD | SGD | AUD | CAD | NZD)
        };
        let symbol = match self.0 {
            _ if self == home && is_dollar(self) => "$",
            Iso::TWD => "NT$",
            Iso::USD => "US$",
            Iso::HKD => "HK$",
            Iso::JPY => "¥",
            Iso::EUR => "€",
            Iso::GBP => "£",
            Iso::KRW => "₩",
            Iso::THB => "฿",
            _ => return format!("{} ", self.code()),
        };
        symbol.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(amount: &str, currency: &str, shown: &str, json: &str) {
        let money = Money::parse(amount, Currency::parse(currency).unwrap()).unwrap();
        assert_eq!(money.display(Currency::TWD), shown);
        assert_eq!(money.major_units().to_string(), json);
    }

    #[test]
    fn amounts_are_exact() {
        check("1280", "TWD", "$1,280", "1280");
        check("１,２８０.０", "ntd", "$1,280", "1280");
        check("14.5", "usd", "US$14.50", "14.5");
        check("-0.07", "€", "-€0.07", "-0.07");
        check("1e3", "円", "¥1,000", "1000");
        check("1.234", "KWD", "KWD 1.234", "1.234");
        check("9999999999999.99", "TWD", "$9,999,999,999,999.99", "9999999999999.99");
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        let yen = |amount| Money::parse(amount, Currency::JPY);
        assert_eq!(yen("0.5"), Err(MoneyError::TooPrecise("JPY")));
        assert_eq!(yen("1000000000000001"), Err(MoneyError::TooLarge));
        assert_eq!(yen("1e300"), Err(MoneyError::TooLarge));
        assert!(matches!(yen("1,5"), Err(MoneyError::Unreadable(_))));
        assert!(matches!(yen("NaN"), Err(MoneyError::Unreadable(_))));
    }
}
