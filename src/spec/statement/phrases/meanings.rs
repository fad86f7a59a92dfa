//! What a phrase can mean, in any language. Each variant is a key of the phrase files.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    Legend,
    Input,
    Output,
    Constraints,
    Interaction,
    Examples,
    SampleInput,
    SampleOutput,
    Notes,
    Other,
    Button,
    Stream,
}

/// What a phrase means, in any language. `en.toml` has examples of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Line,
    Lines,
    /// The lines from one number to another, which a sentence holds as `Lines`.
    LineSpan,
    /// Lines start, and nothing says how many.
    FromLine,
    EachLine,
    TestCount,
    EachTest,
    Terminator,
    MostRounds,
    Count,
    Integer,
    Real,
    String,
    Character,
    Thing,
    Gloss,
    Remark,
    Defines,
    AtLeast,
    AtMost,
    Above,
    Below,
    Between,
    Through,
    Length,
    LengthOf,
    SameLength,
    Equal,
    Consists,
    Distinct,
    Permutation,
    Increasing,
    NonDecreasing,
    Decreasing,
    NonIncreasing,
    Even,
    Odd,
    Prime,
    MultipleOf,
    NotMultipleOf,
    DivisorOf,
    /// Numbers are written in this base.
    Base,
    /// The ASCII codes of the symbols are in this range.
    Codes,
    StartsUpper,
    GoesOnLower,
    DistinctTests,
    FirstCell,
    LastCell,
    EqualTo,
    Some,
    /// The subject is the size that counts the things named next.
    HowMany,
    Coprime,
    /// The value fits a signed integer of 32 bits.
    Int32,
    /// The subjects go together, as the x and y of a point do.
    Together,
    FirstLower,
    FirstUpper,
    Symmetric,
    Palindrome,
    NeighboursDiffer,
    EachTwice,
    EachPresent,
    EachAtMostOnce,
    ZeroDiagonal,
    StartsWith,
    EndsWith,
    Positive,
    NonNegative,
    NonZero,
    Magnitude,
    Decimals,
    Balanced,
    NoLeadingZero,
    Exactly,
    AtLeastOf,
    AtMostOf,
    Sum,
    AllTests,
    AllValues,
    Every,
    Tree,
    Connected,
    Simple,
    NoLoops,
    NoRepeats,
    Directed,
    Acyclic,
    Bipartite,
    ReachesAll,
    ReachesLast,
    MaxDegree,
    MinDegree,
    Is,
    And,
    Or,
    If,
    Implies,
    Kind,
    SomeOfKind,
    Then,
    Not,
    Promise,
    Permission,
    Restates,
    But,
    Warning,
    Filler,
}

/// The cues that speak of a line.
pub const OPENERS: [Cue; 4] = [Cue::Line, Cue::Lines, Cue::FromLine, Cue::EachLine];

/// What a sentence is about, wherever in it the phrase stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    Given,
    Task,
    Promise,
    Warning,
    Edges,
    Text,
    Harmless,
    Proved,
    Interactive,
    NoInput,
    SeveralAnswers,
    /// Any answer will do, whatever else the sentence says.
    AnyAnswer,
    /// The task is to build something, of which there are usually many.
    Constructs,
    /// What is printed must only meet conditions, so the solver chooses it.
    Chosen,
    /// The steps or the parts of a solution are listed.
    Steps,
    /// There may be no solution, so what is printed otherwise is likely an example of one.
    MayNotExist,
    /// A least or greatest value, or a count, is printed.
    Optimum,
    /// All that there is gets printed, in a stated order.
    Ordered,
    /// Only one answer is right.
    UniqueAnswer,
    TieBreak,
    Answer,
    AnyCase,
    Tolerance,
}
