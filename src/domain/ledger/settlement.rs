//! The fewest payments that settle a group.

use std::collections::BTreeMap;

use super::{balances::Balances, money::Money, people::Person};

/// The search for the fewest payments doubles with each person. Past this many in debt or credit,
/// everybody is settled as one circle, which takes at most one payment fewer than there are people.
const MAX_SEARCHED: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payment {
    pub from: Person,
    pub to: Person,
    pub money: Money,
}

type Debt<'a> = (&'a Person, Money);

/// Each currency is settled by itself.
pub fn payments(balances: &Balances) -> Vec<Payment> {
    let mut by_currency: BTreeMap<&str, Vec<Debt>> = BTreeMap::new();
    for (person, sums) in balances.iter() {
        for sum in sums.iter() {
            by_currency.entry(sum.currency.code()).or_default().push((person, sum));
        }
    }
    by_currency.into_values().flat_map(circles).flat_map(settle).collect()
}

/// A circle of n people whose debts cancel out needs n − 1 payments, so the fewest payments come
/// of the most circles.
fn circles(debts: Vec<Debt>) -> Vec<Vec<Debt>> {
    if debts.len() > MAX_SEARCHED {
        return vec![debts];
    }
    // A set of people is a number, with a bit for each.
    let members = |set: usize| debts.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1);
    let cancels = |set| members(set).map(|(_, (_, debt))| debt.minor_units).sum::<i128>() == 0;
    let best_to_leave = |most: &[u8], set: usize| {
        let without = members(set).map(|(at, debt)| (set ^ (1 << at), *debt));
        without.max_by_key(|(rest, _)| most.get(*rest).copied())
    };
    let mut most_circles = vec![0];
    for set in 1..1 << debts.len() {
        let before = best_to_leave(&most_circles, set).and_then(|(it, _)| most_circles.get(it));
        most_circles.push(before.copied().unwrap_or(0) + u8::from(cancels(set)));
    }

    let (mut set, mut circles, mut circle) = (most_circles.len() - 1, Vec::new(), Vec::new());
    while let Some((rest, debt)) = best_to_leave(&most_circles, set) {
        circle.push(debt);
        set = rest;
        circles.extend(cancels(set).then(|| std::mem::take(&mut circle)));
    }
    circles
}

fn settle(mut circle: Vec<Debt>) -> Vec<Payment> {
    let mut payments = Vec::new();
    loop {
        circle.retain(|(_, debt)| debt.minor_units != 0);
        circle.sort_by_key(|(_, debt)| debt.minor_units);
        let [(to, credit), .., (from, debt)] = circle.as_mut_slice() else { return payments };
        let money = debt.with(debt.minor_units.min(-credit.minor_units));
        if money.minor_units <= 0 {
            return payments;
        }
        debt.minor_units -= money.minor_units;
        credit.minor_units += money.minor_units;
        payments.push(Payment { from: (*from).clone(), to: (*to).clone(), money });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::domain::{formats::record_json::example, record::Record};

    fn loan(from: &str, to: &str, amount: i64) -> Record {
        example(
            json!({"type": "loan", "content": "-", "paid_by": from, "person": to, "amount": amount}),
        )
    }

    #[test]
    fn people_whose_debts_cancel_out_settle_among_themselves() {
        // Matching the largest debt with the largest credit would take four payments.
        let loans = [loan("A", "C", 4), loan("A", "D", 3), loan("B", "E", 5)];
        let paid = payments(&Balances::within_group(&loans));
        let mut paid = Vec::from_iter(
            paid.iter().map(|it| format!("{}{}{}", it.from, it.to, it.money.major())),
        );
        paid.sort();
        assert_eq!(paid, ["CA4", "DA3", "EB5"]);
    }

    proptest! {
        #[test]
        fn a_groups_balances_add_up_to_zero_and_the_payments_clear_them(
            entries in prop::collection::vec(
                ("[A-F]", -500..5000_i64, prop::collection::btree_map("[A-H]", 1..900_i64, 0..4), "TWD|USD"),
                1..12,
            )
        ) {
            let mut records = Vec::from_iter(entries.iter().map(|(payer, amount, shares, currency)| {
                example(json!({
                    "type": "expense", "content": "-", "paid_by": payer, "amount": amount,
                    "currency": currency, "shares": shares,
                }))
            }));
            let balances = Balances::within_group(&records);
            let all = balances.iter().flat_map(|(_, sums)| sums.iter());
            prop_assert!(crate::domain::ledger::statement::Sums::from_iter(all).is_zero());

            for Payment { from, to, money } in payments(&balances) {
                records.push(Record { money: Some(money), ..loan(from.as_str(), to.as_str(), 0) });
            }
            prop_assert_eq!(Balances::within_group(&records).iter().count(), 0);
        }
    }
}
