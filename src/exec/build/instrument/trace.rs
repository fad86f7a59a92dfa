//! What an instrumented program reports about one run, at the end of its output.
//!
//! A line `disprove-trace WORK STOPPED` is followed by one line for each place in the program that ran:
//! `b SITE RUNS`, `c SITE LESS EQUAL GREATER CLOSEST CLOSEST LAST LAST` or `a SITE BITS LARGEST`.

const MARK: &[u8] = b"\ndisprove-trace ";

/// Holds counts and never times, so one input always gives the same trace.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    /// How many blocks, conditions and rounds of loops ran.
    pub work: u64,
    /// Whether the run was stopped because it reached the most work that is counted.
    pub is_stopped: bool,
    pub blocks: Vec<Block>,
    pub comparisons: Vec<Comparison>,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub site: u32,
    pub runs: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub site: u32,
    /// How often the left operand was less than, equal to and greater than the right.
    pub outcomes: [u64; 3],
    /// The operands that were nearest to each other without being equal, or two zeros.
    pub closest: (i128, i128),
    pub last: (i128, i128),
}

/// A signed addition, subtraction or multiplication.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operation {
    pub site: u32,
    pub bits: u32,
    /// The greatest magnitude of its result.
    pub largest: u64,
}

impl Trace {
    /// The last trace in `output`. There is none if the program crashed or closed its output.
    pub fn find(output: &[u8]) -> Option<Self> {
        let start = memchr::memmem::rfind(output, MARK)? + MARK.len();
        let text = String::from_utf8_lossy(&output[start..]);
        let mut lines = text.lines();
        let (work, stopped) = lines.next()?.split_once(' ')?;
        let mut trace = Self {
            work: work.parse().ok()?,
            is_stopped: stopped == "1",
            ..Self::default()
        };
        // Output that the program had buffered may follow.
        while lines.next().and_then(|line| trace.add(line)).is_some() {}
        Some(trace)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once(' ')?;
        let mut numbers = rest.split(' ').map(|word| word.parse::<i128>().ok());
        let mut next = || numbers.next().flatten();
        let site = next()?.try_into().ok()?;
        match kind {
            "b" => self.blocks.push(Block {
                site,
                runs: next()?.try_into().ok()?,
            }),
            "c" => {
                let mut count = || u64::try_from(next()?).ok();
                let outcomes = [count()?, count()?, count()?];
                // Operands are bounded so that no sum or difference of a few can overflow.
                let mut operand = || next().filter(|value| value.unsigned_abs() < 1 << 110);
                self.comparisons.push(Comparison {
                    site,
                    outcomes,
                    closest: (operand()?, operand()?),
                    last: (operand()?, operand()?),
                });
            }
            "a" => self.operations.push(Operation {
                site,
                bits: next()?.try_into().ok()?,
                largest: next()?.try_into().ok()?,
            }),
            _ => return None,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_is_found_amid_the_programs_own_output() {
        let output =
            b"42\ndisprove-trace 9 0\nb 1 7\nc 2 1 0 3 -5 -4 8 2\na 3 32 99\nlate\nb 4 1\n";
        let trace = Trace::find(output).unwrap();
        assert_eq!((trace.work, trace.is_stopped), (9, false));
        assert_eq!(trace.blocks, [Block { site: 1, runs: 7 }]);
        assert_eq!(trace.comparisons[0].closest, (-5, -4));
        assert_eq!(trace.operations[0].largest, 99);
        assert_eq!(Trace::find(b"42\n"), None);
    }
}
