//! Refuses a mapping that would leave out what matters, and names the option that settles it.

use super::{
    mapping::{Mapping, is_amount_name},
    names::Role,
    options::Options,
    profile::Holds,
};
use crate::domain::formats::column_words::{OTHER_DATE, RECORDED, Words};

/// Numbers under these names are no money.
const MEASURES: Words = Words(
    "id|no|number|code|order|rank|priority|indent|level|rating|score|point|count|quantity|qty|step|weight|height|kg|km|distance|page|year|week|day|hour|minute|min|duration|estimate|progress|percent|calorie|kcal|age|phone|zip|rate|編號|序號|號碼|代號|番号|順|優先|評分|分數|点数|數量|数量|個数|次數|回数|步數|歩数|體重|体重|身高|身長|距離|頁|年|時間|分鐘|進度|進捗|熱量|カロリー|電話|匯率|血壓|血圧|體溫|体温",
);
const UNIT_PRICE: Words = Words("price|價格|价格|價錢|価格|値段");
const QUANTITY: Words = Words("quantity|qty|數量|数量|個数|件數");

pub fn is_measure(name: &str) -> bool {
    MEASURES.occur_in(name)
}

pub fn check(mapping: &Mapping, options: &Options) -> Result<(), String> {
    let faults = [
        unused_dates(mapping),
        unused_amounts(mapping),
        title(mapping),
        direction(mapping, options),
        unit_price(mapping),
    ];
    faults.into_iter().flatten().next().map_or(Ok(()), Err)
}

fn unused(mapping: &Mapping, column: usize, what: &str, field: &str) -> String {
    let label = mapping.header.label(column);
    format!(
        "column {label} holds {what}, and was not used; add --column {field}={label}, or --column ignore={label}"
    )
}

fn unused_dates(mapping: &Mapping) -> Option<String> {
    let header = &mapping.header;
    let is_aside =
        |name: &str| !header.has_money() && (OTHER_DATE.occur_in(name) || RECORDED.occur_in(name));
    let is_dated = header.has(Role::Date) || (header.has_money() && header.has(Role::Captured));
    let column = mapping.free(|name, it| it.is_dates() && !is_aside(name)).next()?;
    (!is_dated).then(|| unused(mapping, column, "dates", "date"))
}

fn unused_amounts(mapping: &Mapping) -> Option<String> {
    let header = &mapping.header;
    let is_of_plans = [Role::Status, Role::Done, Role::End].into_iter().any(|it| header.has(it));
    let mut columns = mapping.free(|name, it| {
        let is_unexplained = !is_measure(name) && (it.looks_like_money() || !is_of_plans);
        it.could_be_money() && (is_amount_name(name) || is_unexplained)
    });
    columns
        .next()
        .filter(|_| !header.has_money())
        .map(|it| unused(mapping, it, "amounts", "amount"))
}

/// A diary may well name its pages by their dates, but then its header says so.
fn title(mapping: &Mapping) -> Option<String> {
    let header = &mapping.header;
    let is_doubtful =
        (header.is_title_guessed || header.has_money()) && !mapping.is_settled(Role::Title);
    let has_other_words =
        header.has_money() && [Role::Notes, Role::Shop].into_iter().any(|it| header.has(it));
    let is_wordless = !matches!(mapping.profile(Role::Title)?.holds, Holds::Words | Holds::Nothing);
    let label = header.label(header.column(Role::Title)?);
    (is_doubtful && is_wordless && !has_other_words).then(|| {
        format!("the titles would come from column {label}, which holds only dates or numbers; add --column content=HEADER")
    })
}

fn direction(mapping: &Mapping, options: &Options) -> Option<String> {
    let is_signed = mapping
        .profile(Role::Amount)?
        .values
        .iter()
        .any(|it| it.contains(['-', '−', '▲', '△', '(']));
    let is_known = is_signed
        || options.kind.is_some()
        || mapping.header.has(Role::ToAccount)
        || mapping.is_settled(Role::Kind)
        || mapping.profile(Role::Kind).is_some_and(|it| it.gives_directions());
    let column = mapping.among(&[Role::Tags], |_, it| it.has_both_directions()).next()?;
    (!is_known).then(|| unused(mapping, column, "words for money in and out", "type"))
}

fn unit_price(mapping: &Mapping) -> Option<String> {
    let header = &mapping.header;
    let is_price =
        UNIT_PRICE.occur_in(header.name(Role::Amount)) && !mapping.is_settled(Role::Amount);
    let mut counts =
        mapping.free(|name, it| QUANTITY.occur_in(name) && it.values.iter().any(|it| *it != "1"));
    let (price, count) = (header.label(header.column(Role::Amount)?), header.label(counts.next()?));
    is_price.then(|| {
        format!("column {price} may be the price of one, since column {count} counts more; add --column amount=HEADER")
    })
}
