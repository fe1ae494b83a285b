//! Pairs expectations one to one with what was found.

/// What a largest pairing leaves over on each side.
pub struct Unpaired<'a, E, A> {
    pub missing: Vec<&'a E>,
    pub unexpected: Vec<&'a A>,
}

/// Taking the first fit would let a loose expectation use up the only item that a strict one
/// admits, so earlier pairs are moved where that makes room.
pub fn pair_off<'a, E, A>(
    expected: &'a [E],
    actual: &'a [A],
    admits: impl Fn(&E, &A) -> bool,
) -> Unpaired<'a, E, A> {
    let mut pairing = Pairing { actual, admits, partners: vec![None; actual.len()] };
    let missing =
        expected.iter().filter(|one| !pairing.place(one, &mut vec![false; actual.len()])).collect();
    let free = actual.iter().zip(&pairing.partners).filter(|(_, partner)| partner.is_none());
    Unpaired { missing, unexpected: free.map(|(item, _)| item).collect() }
}

struct Pairing<'a, E, A, F> {
    actual: &'a [A],
    admits: F,
    /// For each actual item, the expectation that has it.
    partners: Vec<Option<&'a E>>,
}

impl<'a, E, A, F: Fn(&E, &A) -> bool> Pairing<'a, E, A, F> {
    fn place(&mut self, expected: &'a E, tried: &mut [bool]) -> bool {
        let mut candidates: Vec<(usize, Option<&'a E>)> = (self.actual.iter().enumerate())
            .zip(&self.partners)
            .filter(|((_, item), _)| (self.admits)(expected, item))
            .map(|((index, _), partner)| (index, *partner))
            .collect();
        // Free items come first, which spares most of the moving.
        candidates.sort_by_key(|(_, rival)| rival.is_some());
        for (index, rival) in candidates {
            let is_untried = tried.get_mut(index).is_some_and(|it| !std::mem::replace(it, true));
            if is_untried
                && rival.is_none_or(|rival| self.place(rival, tried))
                && let Some(partner) = self.partners.get_mut(index)
            {
                *partner = Some(expected);
                return true;
            }
        }
        false
    }
}
