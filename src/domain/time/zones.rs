//! Time zones by the names that people use, and what a zone suggests about money and language.

use chrono_tz::{TZ_VARIANTS, Tz};

use crate::domain::{
    ledger::money::Currency,
    text::{fold, language::Language},
};

/// Places whose names are not simply the last part of an IANA name.
const PLACES: [(&str, Tz); 22] = [
    (
        "台北 臺北 台灣 臺灣 台湾 新北 桃園 新竹 基隆 台中 臺中 彰化 嘉義 台南 臺南 高雄 屏東 宜蘭 花蓮 台東 臺東 \
         taiwan taichung tainan kaohsiung hsinchu taoyuan",
        Tz::Asia__Taipei,
    ),
    (
        "東京 东京 日本 横浜 名古屋 大阪 京都 神戸 広島 福岡 仙台 札幌 北海道 沖繩 沖縄 \
         japan yokohama nagoya osaka kyoto kobe fukuoka sapporo okinawa jst",
        Tz::Asia__Tokyo,
    ),
    ("香港", Tz::Asia__Hong_Kong),
    ("澳門 マカオ", Tz::Asia__Macau),
    ("上海 北京 中國 中国 china beijing", Tz::Asia__Shanghai),
    ("首爾 韓國 韓国 ソウル korea", Tz::Asia__Seoul),
    ("新加坡 シンガポール singapore", Tz::Asia__Singapore),
    ("曼谷 泰國 バンコク タイ thailand", Tz::Asia__Bangkok),
    ("越南 河內 胡志明市 ベトナム vietnam hanoi", Tz::Asia__Ho_Chi_Minh),
    ("印度 インド india delhi mumbai", Tz::Asia__Kolkata),
    ("杜拜 ドバイ", Tz::Asia__Dubai),
    ("雪梨 悉尼 シドニー", Tz::Australia__Sydney),
    ("倫敦 伦敦 英國 ロンドン イギリス uk england", Tz::Europe__London),
    ("巴黎 法國 パリ フランス france", Tz::Europe__Paris),
    ("柏林 德國 ベルリン ドイツ germany", Tz::Europe__Berlin),
    ("紐約 纽约 波士頓 ニューヨーク ボストン nyc boston", Tz::America__New_York),
    ("芝加哥 シカゴ", Tz::America__Chicago),
    (
        "洛杉磯 舊金山 西雅圖 加州 ロサンゼルス サンフランシスコ シアトル san_francisco seattle california",
        Tz::America__Los_Angeles,
    ),
    ("溫哥華 バンクーバー", Tz::America__Vancouver),
    ("多倫多 トロント", Tz::America__Toronto),
    ("夏威夷 ハワイ hawaii", Tz::Pacific__Honolulu),
    ("utc gmt", Tz::UTC),
];

/// The currency of each zone, by the last part of its IANA name.
const CURRENCIES: [(&str, &str); 24] = [
    ("TWD", "Taipei ROC"),
    ("JPY", "Tokyo Japan"),
    ("HKD", "Hong_Kong"),
    ("MOP", "Macau"),
    ("CNY", "Shanghai"),
    ("KRW", "Seoul"),
    ("SGD", "Singapore"),
    ("THB", "Bangkok"),
    ("MYR", "Kuala_Lumpur"),
    ("IDR", "Jakarta"),
    ("PHP", "Manila"),
    ("VND", "Ho_Chi_Minh"),
    ("INR", "Kolkata Calcutta"),
    ("AED", "Dubai"),
    ("AUD", "Sydney Melbourne Brisbane Adelaide Perth Hobart Darwin"),
    ("NZD", "Auckland"),
    ("GBP", "London"),
    ("CHF", "Zurich"),
    ("SEK", "Stockholm"),
    ("NOK", "Oslo"),
    ("DKK", "Copenhagen"),
    (
        "EUR",
        "Amsterdam Athens Berlin Bratislava Brussels Dublin Helsinki Lisbon Ljubljana Luxembourg \
         Madrid Malta Paris Riga Rome Tallinn Vienna Vilnius Zagreb",
    ),
    ("CAD", "Toronto Vancouver Edmonton Winnipeg Halifax"),
    ("USD", "New_York Chicago Denver Phoenix Los_Angeles Anchorage Honolulu Detroit"),
];

/// The zone that `name` stands for: an IANA name, its city, or a well-known place.
pub fn find(name: &str) -> Option<Tz> {
    let name = fold(name.trim()).replace(' ', "_");
    let by_place = PLACES.iter().find(|(names, _)| lists(names, &name));
    by_place.map(|(_, zone)| *zone).or_else(|| {
        TZ_VARIANTS.into_iter().find(|zone| {
            // `Etc/GMT+8` lies west of Greenwich, which is not what "GMT+8" means to anyone.
            let is_city = zone.name().contains('/') && !zone.name().starts_with("Etc/");
            let names_zone = name.contains('/') && zone.name().eq_ignore_ascii_case(&name);
            names_zone || (is_city && city(*zone).eq_ignore_ascii_case(&name))
        })
    })
}

pub fn currency_of(zone: Tz) -> Option<Currency> {
    let (code, _) = CURRENCIES.iter().find(|(_, cities)| lists(cities, city(zone)))?;
    Currency::parse(code).ok()
}

pub fn language_of(zone: Tz) -> Option<Language> {
    match city(zone) {
        "Taipei" | "ROC" | "Hong_Kong" | "Macau" | "Shanghai" => Some(Language::Chinese),
        "Tokyo" | "Japan" => Some(Language::Japanese),
        _ => None,
    }
}

fn city(zone: Tz) -> &'static str {
    zone.name().rsplit('/').next().unwrap_or_default()
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_are_found_by_any_usual_name() {
        assert_eq!(find("台北"), Some(Tz::Asia__Taipei));
        assert_eq!(find("asia/tokyo"), Some(Tz::Asia__Tokyo));
        assert_eq!(find("New York"), Some(Tz::America__New_York));
        assert_eq!(find("GMT+8"), None);
        assert_eq!(find("lunch"), None);
    }

    #[test]
    fn every_listed_currency_exists() {
        assert!(CURRENCIES.iter().all(|(code, _)| Currency::parse(code).is_ok()));
        assert_eq!(currency_of(Tz::Asia__Tokyo), Some(Currency::JPY));
        assert_eq!(currency_of(Tz::UTC), None);
    }
}
