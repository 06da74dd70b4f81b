//! An NBT file as a tree, within limits of size, depth and memory. `nbtx` decodes it.

use std::{
    cell::Cell,
    fmt,
    io::{self, Read},
};

use flate2::read::GzDecoder;
use nbtx::{BigEndian, Deserializer, EndiannessImpl, LittleEndian};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{MAX_FILE_BYTES, damaged, too_large};
use crate::model::{BlockPos, Result, failure};

/// The depth to which the tags of an imported file are nested.
const MAX_DEPTH: usize = 128;
/// The bytes of memory for the tags of an imported file.
const MAX_TREE_BYTES: usize = 64 << 20;
/// What an allocation costs besides its contents.
const OVERHEAD: usize = 16;
const GZIP: [u8; 2] = [0x1f, 0x8b];
const COMPOUND: u8 = 10;

/// A value of a file. Lists and arrays of numbers are alike here, since formats differ in which they use.
#[derive(Default)]
pub enum Tag {
    /// Also what is missing.
    #[default]
    Other,
    Byte(i8),
    /// The only ones that matter are sizes, which are unsigned.
    Short(u16),
    Int(i32),
    Long(i64),
    Text(Box<str>),
    Bytes(Box<[i8]>),
    Ints(Box<[i32]>),
    Longs(Box<[i64]>),
    List(Box<[Tag]>),
    Compound(Box<[(Box<str>, Tag)]>),
}

impl Tag {
    pub fn unpack(mut bytes: Vec<u8>) -> Result<Self> {
        // Some sites pack their downloads once more.
        for _ in 0..2 {
            if bytes.starts_with(&GZIP) {
                let mut unpacked = Vec::new();
                let mut reader = GzDecoder::new(&*bytes).take(MAX_FILE_BYTES as u64 + 1);
                if reader.read_to_end(&mut unpacked).map_err(damaged)? > MAX_FILE_BYTES {
                    return Err(too_large());
                }
                bytes = unpacked;
            }
        }
        if bytes.first() != Some(&COMPOUND) {
            return Err(failure!(Invalid, "import-unknown-format"));
        }
        // The first name with letters is short, so only a little-endian length starts with other than 0.
        let first_length = if bytes.get(1..3) == Some(&[0, 0]) { 4 } else { 1 };
        match bytes.get(first_length) {
            Some(1..) => Source::new(&bytes).decode::<LittleEndian>(),
            _ => Source::new(&bytes).decode::<BigEndian>(),
        }
    }

    /// A field of a compound.
    pub fn get(&self, name: &str) -> &Self {
        self.fields().find(|it| it.0 == name).map_or(&Self::Other, |it| it.1)
    }

    /// The first of these fields that it has.
    pub fn any(&self, names: &[&str]) -> &Self {
        names.iter().map(|it| self.get(it)).find(|it| it.exists()).unwrap_or(&Self::Other)
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Other)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = if let Self::Compound(fields) = self { &**fields } else { &[] };
        fields.iter().map(|(name, value)| (&**name, value))
    }

    pub fn list(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn bytes(&self) -> &[i8] {
        if let Self::Bytes(items) = self { items } else { &[] }
    }

    pub fn ints(&self) -> &[i32] {
        if let Self::Ints(items) = self { items } else { &[] }
    }

    pub fn longs(&self) -> &[i64] {
        if let Self::Longs(items) = self { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(words) = self { Some(words) } else { None }
    }

    pub fn int(&self) -> Option<i32> {
        match *self {
            Self::Byte(number) => Some(number.into()),
            Self::Short(number) => Some(number.into()),
            Self::Int(number) => Some(number),
            Self::Long(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// The value of a block's state.
    pub fn word(&self) -> Option<String> {
        self.text().map(str::to_owned).or_else(|| Some(self.int()?.to_string()))
    }

    /// Three numbers, or the fields `x`, `y` and `z`. They are small enough to be added.
    pub fn cell(&self) -> Option<BlockPos> {
        let field = |name| self.get(name).int();
        let listed = <[i32; 3]>::try_from(self.ints()).ok();
        let numbers = listed.or_else(|| Some([field("x")?, field("y")?, field("z")?]))?;
        numbers.iter().all(|it| it.unsigned_abs() < 1 << 26).then(|| numbers.into())
    }
}

/// The bytes that are being decoded, and what is left of the limits.
struct Source<'a> {
    rest: Cell<&'a [u8]>,
    last_read: Cell<&'a [u8]>,
    /// `None` once it is used up.
    memory: Cell<Option<usize>>,
}

impl Read for &Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_exact(buffer).map(|()| buffer.len())
    }

    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let Some((read, rest)) = self.rest.get().split_at_checked(buffer.len()) else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        buffer.copy_from_slice(read);
        self.last_read.set(read);
        self.rest.set(rest);
        Ok(())
    }
}

impl<'a> Source<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes.into(), last_read: Cell::default(), memory: Some(MAX_TREE_BYTES).into() }
    }

    fn decode<Order: EndiannessImpl>(&self) -> Result<Tag> {
        let mut reader = self;
        let root = Deserializer::<Order, _>::new(&mut reader)
            .and_then(|mut it| Level { source: self, depth: 0 }.deserialize(&mut it));
        root.map_err(|error| match self.memory.get() {
            Some(_) => damaged(error),
            None => failure!(Invalid, "import-too-complex", megabytes = MAX_TREE_BYTES >> 20),
        })
    }

    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        self.memory.set(self.memory.get().and_then(|it| it.checked_sub(bytes)));
        if self.memory.get().is_some() { Ok(()) } else { Err(E::custom("memory")) }
    }

    /// The library refuses a string that is not UTF-8, once it has read it. Java writes emoji so, and
    /// Bedrock keeps binary keys in strings, so what can be read of it is taken.
    fn odd_string<E: de::Error>(&self, error: E) -> Result<String, E> {
        if !error.to_string().contains("utf-8") {
            return Err(error);
        }
        self.spend(self.last_read.get().len() + OVERHEAD)?;
        Ok(self.last_read.get().utf8_chunks().map(|it| it.valid()).collect())
    }
}

/// Reads one tag at some depth.
#[derive(Clone, Copy)]
struct Level<'a, 'b> {
    source: &'a Source<'b>,
    depth: usize,
}

impl Level<'_, '_> {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(format!("depth > {MAX_DEPTH}")));
        }
        self.source.spend(OVERHEAD).map(|()| Self { depth: self.depth + 1, ..self })
    }

    fn next<'de, A: SeqAccess<'de>>(self, items: &mut A) -> Result<Option<Tag>, A::Error> {
        let odd = |error| self.source.odd_string(error).map(|it| Some(Tag::Text(it.into())));
        items.next_element_seed(self).or_else(odd)
    }

    fn numbers<'de, T: de::Deserialize<'de>, A: SeqAccess<'de>>(
        self,
        first: T,
        mut items: A,
    ) -> Result<Box<[T]>, A::Error> {
        let mut all = vec![first];
        while let Some(number) = items.next_element()? {
            all.push(number);
        }
        // They take no more room than in the file, so they can be counted afterwards.
        self.source.spend(size_of_val(&*all)).map(|()| all.into())
    }
}

impl<'de> DeserializeSeed<'de> for Level<'_, '_> {
    type Value = Tag;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Tag, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_, '_> {
    type Value = Tag;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tag")
    }

    fn visit_i8<E>(self, number: i8) -> Result<Tag, E> {
        Ok(Tag::Byte(number))
    }

    fn visit_i16<E>(self, number: i16) -> Result<Tag, E> {
        Ok(Tag::Short(number.cast_unsigned()))
    }

    fn visit_i32<E>(self, number: i32) -> Result<Tag, E> {
        Ok(Tag::Int(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Tag, E> {
        Ok(Tag::Long(number))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Tag, E> {
        Ok(Tag::Other)
    }

    fn visit_str<E: de::Error>(self, words: &str) -> Result<Tag, E> {
        self.source.spend(words.len() + OVERHEAD).map(|()| Tag::Text(words.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tag, A::Error> {
        let (inner, mut all) = (self.inner()?, Vec::new());
        while let Some(item) = inner.next(&mut items)? {
            // All items of a list are of one type.
            match item {
                Tag::Byte(first) => return self.numbers(first, items).map(Tag::Bytes),
                Tag::Int(first) => return self.numbers(first, items).map(Tag::Ints),
                Tag::Long(first) => return self.numbers(first, items).map(Tag::Longs),
                _ => all.push(item),
            }
            self.source.spend(size_of::<Tag>())?;
        }
        Ok(Tag::List(all.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Tag, A::Error> {
        let (inner, source, mut all) = (self.inner()?, self.source, Vec::new());
        while let Some(name) =
            fields.next_key::<String>().or_else(|it| source.odd_string(it).map(Some))?
        {
            source.spend(name.len() + OVERHEAD + size_of::<(Box<str>, Tag)>())?;
            let odd = |error| source.odd_string(error).map(|it| Tag::Text(it.into()));
            all.push((name.into(), fields.next_value_seed(inner).or_else(odd)?));
        }
        Ok(Tag::Compound(all.into()))
    }
}
