//! Which method gets the next round. Each gets a share in proportion to how well it suits the
//! problem, and to how much it has gained lately against the one that has gained most. The shares
//! are dealt out by stride scheduling, so nothing here is random.

use crate::plan::objective::Score;

/// The share that a method keeps if it gains nothing, against that of the one that gains most.
const FLOOR: f64 = 0.1;
/// How much of a method's record its latest round makes up.
const RECENCY: f64 = 0.25;
/// For its first rounds a method counts as gaining.
const TRIAL_ROUNDS: u32 = 2;
/// A method that may be trying the impossible has half its share after so many fruitless rounds.
const HALF_LIFE: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    RepairMandatory,
    RepairEverything,
    Tabu,
    Annealing,
    Genetic,
    RepairFinish,
    Ejection,
    LazyClause,
    Routing,
}

const METHODS: [Method; 9] = [
    Method::RepairMandatory,
    Method::RepairEverything,
    Method::Tabu,
    Method::Annealing,
    Method::Genetic,
    Method::RepairFinish,
    Method::Ejection,
    Method::LazyClause,
    Method::Routing,
];

/// How one method has fared.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The method with the most gets the next round.
    credit: f64,
    rounds: u32,
    /// A moving average of what its rounds have gained.
    gain: f64,
    /// About how many rounds it has gone without gaining, or coming nearer to that.
    fruitless: f64,
}

#[derive(Default)]
pub(super) struct Portfolio([Record; METHODS.len()]);

impl Portfolio {
    /// Falls from 1 while a method gets nowhere.
    pub fn patience(&self, method: Method) -> f64 {
        1.0 / (1.0 + (self.0[method as usize].fruitless / HALF_LIFE).powi(2))
    }

    /// `suitability` is 0 for a method that does not apply. At least one must.
    pub fn choose(&mut self, suitability: impl Fn(&Self, Method) -> f64) -> Method {
        let mut shares = METHODS.map(|method| suitability(self, method));
        let applicable = self.0.iter().zip(shares).filter(|it| it.1 > 0.0);
        let most = applicable.fold(f64::MIN_POSITIVE, |most, it| most.max(it.0.gain));
        for (share, record) in shares.iter_mut().zip(&self.0) {
            let is_promising = record.rounds < TRIAL_ROUNDS || record.fruitless == 0.0;
            *share *= FLOOR + (record.gain / most).max(0.5 * f64::from(is_promising));
        }
        let total: f64 = shares.iter().sum();
        for (record, share) in self.0.iter_mut().zip(shares) {
            record.credit += share / total;
        }
        let credit = |method: &Method| self.0[*method as usize].credit;
        let applicable = METHODS.into_iter().filter(|&it| shares[it as usize] > 0.0);
        let chosen = applicable.min_by(|a, b| credit(b).total_cmp(&credit(a)));
        let chosen = chosen.expect("some method applies");
        self.0[chosen as usize].credit -= 1.0;
        chosen
    }

    /// Takes note of a round that took the best plan from `old` to `new`. One that gained nothing may
    /// still have come nearer to a gain.
    pub fn note(&mut self, method: Method, old: Score, new: Score, is_nearer: bool) {
        let (record, gain) = (&mut self.0[method as usize], new.gain_over(old));
        record.rounds += 1;
        record.gain += RECENCY * (gain - record.gain);
        record.fruitless = match gain > 0.0 || is_nearer {
            true => (record.fruitless / 2.0).floor(),
            false => record.fruitless + 1.0,
        };
    }
}
