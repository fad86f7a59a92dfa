//! The optimised solvers of the built-in problems: judge-format bytes in, bytes out.

pub mod monkey {
    pub fn solve(_input: &[u8]) -> Result<Vec<u8>, String> {
        todo!()
    }
}
pub mod robot {
    pub fn solve(_input: &[u8]) -> Result<Vec<u8>, String> {
        todo!()
    }
}
pub mod mazemaker {
    pub fn solve(_input: &[u8]) -> Result<Vec<u8>, String> {
        todo!()
    }
}
