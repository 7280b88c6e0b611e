//! Comparing two texts that are each held in pieces.

/// Whether two runs of bytes are equal, however they are cut into pieces. A piece that both share is not compared.
pub fn are_same_bytes<T: AsRef<[u8]>>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> bool {
    let mut left = Cursor::new(left);
    let mut right = Cursor::new(right);
    loop {
        let left_rest = left.rest_of_piece();
        let right_rest = right.rest_of_piece();
        let length = left_rest.len().min(right_rest.len());
        if length == 0 {
            return left_rest.is_empty() && right_rest.is_empty();
        }
        if left_rest.as_ptr() != right_rest.as_ptr() && left_rest[..length] != right_rest[..length] {
            return false;
        }
        left.offset += length;
        right.offset += length;
    }
}

struct Cursor<I: Iterator> {
    pieces: I,
    piece: Option<I::Item>,
    /// How many bytes of `piece` have been passed.
    offset: usize,
}

impl<I: Iterator<Item: AsRef<[u8]>>> Cursor<I> {
    fn new(mut pieces: I) -> Self {
        Self { piece: pieces.next(), pieces, offset: 0 }
    }

    /// The next bytes, up to the end of their piece. They are only empty after the last piece.
    fn rest_of_piece(&mut self) -> &[u8] {
        while self.piece.as_ref().is_some_and(|piece| piece.as_ref().len() == self.offset) {
            self.piece = self.pieces.next();
            self.offset = 0;
        }
        match &self.piece {
            Some(piece) => &piece.as_ref()[self.offset..],
            None => &[],
        }
    }
}
