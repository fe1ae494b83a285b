//! The words of time, as every language shares them.

use chrono::Weekday;
use chrono_tz::Tz;

use crate::domain::time::holiday::Holiday;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// A number and how many digits it was written with, which is none for words.
    N(u32, u8),
    /// An ordinal. The last one is -1.
    Nth(i32),
    Half,
    /// "A", which counts as one before a unit.
    An,
    /// 個, which stands between a number and some units.
    Classifier,

    /// A unit that only measures: 天, 個月, "weeks".
    Measure(Unit),
    /// A unit that also names a place on the calendar or the clock: 年, 月, 日, 時, 分, 秒.
    Mark(Unit),
    Fortnight,
    /// 號.
    DayNumber,
    OClock,
    /// 刻.
    QuarterHour,
    Meridiem(Meridiem),
    Part(DayPart),
    /// Noon or midnight, by its hour.
    Hour(u32),
    Now,
    /// The present time of day, on another day.
    ThisTime,
    /// A day, counted from today.
    DaysAway(i32),
    /// 次日, which ends a range on the day after its start.
    NextDay,
    DayOfWeek(Weekday),
    Weekend,
    /// Monday to Friday.
    Weekdays,
    /// One of those that is no public holiday.
    Workday,
    Month(u32),
    /// So many months of a year, and which of them: the third quarter is `Block(3, 3)`.
    Block(u32, u32),
    Feast(Holiday),
    Lunar,
    /// An era, by the year before its first.
    Era(u32),
    Zone(Tz),
    Edge(Edge),
    /// One of the three ten-day parts of a month, from zero.
    Third(u32),

    /// This, next or previous.
    Step(i32),
    /// "Last", which is both the previous one and the final one.
    Last,
    Coming,
    Recent,
    Every,
    Alternate,
    Ago,
    Later,
    Earlier,
    Before,
    After,
    Past,
    /// 差, as in 差五分三點.
    Short,
    Within,
    /// あと, 再過.
    Hence,

    At,
    On,
    In,
    Of,
    For,
    The,
    By,
    From,
    Between,
    To,
    And,
    Or,
    /// "From" after its time: から, 開始.
    Onward,
    /// の, 的, 's.
    Possessive,
    /// で.
    Taking,
    /// A word before a time that adds nothing to it.
    Lead,
    /// A word after a time that adds nothing to it.
    Tail,

    Colon,
    Slash,
    Dash,
    Dot,
    Comma,
    Open,
    Close,
    /// The end of a sentence or of the text.
    Stop,

    // These mean something only in a repeat, and are prose anywhere else.
    /// Follows the counter of 「3次」 and "3 times".
    Times,
    Once,
    /// 共, "in total".
    Total,
    /// 連續, "in a row".
    Running,
    /// Follows a word that makes the date before it the last: まで, 為止.
    Until,
    /// Makes the date after it the first: 下次.
    FirstTime,
    /// 除了, "except".
    Except,
    /// Stands between the two parts of the day in 早晚.
    Both,
    /// 三餐, 毎食後.
    Meals,
    /// 假日, 土日祝.
    DayOff,
    /// 完, "completion".
    Finished,
    Again,
    Per,
    /// 固定.
    Regularly,

    /// Changes a time in a way that is not read, so a time that it touches is refused.
    Vague,
    /// 大, which deepens 後天 and 前天.
    Further,
    /// Makes the number after it something other than a time: $, "room".
    Label,
    /// Makes the 號 after it an address.
    Street,
    /// Makes what comes before it something other than a time: 元, "cup", 禮物.
    Counter,
    /// An unknown English word that looks like a plural.
    Plural,
    /// Any other word in Latin letters.
    Word,
    Hiragana,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meridiem {
    Am,
    Pm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DayPart {
    SmallHours,
    Dawn,
    Morning,
    Midday,
    Afternoon,
    /// When an office closes: "eod".
    CloseOfBusiness,
    Evening,
    Night,
    LateNight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    Middle,
    End,
}

impl Token {
    /// Whether this is a word that has nothing to do with time.
    pub fn is_prose(self) -> bool {
        use Token::*;
        matches!(self, Label | Street | Counter | Plural | Word | Hiragana | Other | Further)
            || self.is_only_for_repeats()
    }

    pub fn is_only_for_repeats(self) -> bool {
        use Token::*;
        matches!(
            self,
            Times
                | Once
                | Total
                | Running
                | Until
                | FirstTime
                | Except
                | Both
                | Meals
                | DayOff
                | Finished
                | Again
                | Per
                | Regularly
        )
    }

    /// Whether a number before this counts something.
    pub fn is_counted(self) -> bool {
        use Token::*;
        matches!(self, Counter | Plural | Classifier | Measure(_) | Mark(_) | Fortnight)
    }
}
