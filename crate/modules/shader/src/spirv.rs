//! Reads SPIR-V. Its line information is taken out for our errors; naga refuses it outside functions.

use naga::Module;
use naga::front::spv::{Frontend, Options};
use rayfront_error::{bail, ensure};

use crate::failure::{Failure, Place, with_causes};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_STRING: u32 = 7;
const OP_LINE: u32 = 8;
const OP_NO_LINE: u32 = 317;

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

#[derive(Default)]
pub struct Lines {
    files: Vec<(u32, String)>,
    /// From this word of what naga reads: the file's id, the line and the column.
    marks: Vec<(usize, Option<[u32; 3]>)>,
}

impl Lines {
    pub fn failure(&self, word: Option<usize>, message: &str) -> Failure {
        let mark = self.marks.iter().rfind(|(from, _)| Some(*from) <= word).and_then(|(_, mark)| *mark);
        let place = mark.and_then(|[id, line, column]| {
            let (_, file) = self.files.iter().find(|(file, _)| *file == id)?;
            Some(Place { file: file.clone(), line, column: column.max(1), text: String::new() })
        });
        Failure::at(place, message)
    }
}

pub fn read(bytes: &[u8]) -> Result<(Module, Lines), Failure> {
    ensure!(is_binary(bytes), InvalidShader, "this is not a SPIR-V binary: it lacks the magic number");
    let (chunks, leftover) = bytes.as_chunks();
    ensure!(leftover.is_empty() && chunks.len() >= HEADER_WORDS, InvalidShader, "the SPIR-V is cut short");
    let word = if bytes.starts_with(&MAGIC.to_le_bytes()) { u32::from_le_bytes } else { u32::from_be_bytes };
    let words: Vec<u32> = chunks.iter().copied().map(word).collect();

    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let (mut kept, mut lines) = (header.to_vec(), Lines::default());
    while let Some(&head) = rest.first() {
        let Some((instruction @ [_, operands @ ..], after)) = rest.split_at_checked(head as usize >> 16)
        else {
            bail!(InvalidShader, "the SPIR-V is cut short or damaged at word {}", words.len() - rest.len());
        };
        match (head & 0xffff, operands) {
            (OP_LINE | OP_NO_LINE, _) => lines.marks.push((kept.len(), operands.try_into().ok())),
            (OP_STRING, [id, text @ ..]) => {
                let name: Vec<u8> =
                    text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&b| b != 0).collect();
                lines.files.push((*id, String::from_utf8_lossy(&name).into()));
            }
            _ => kept.extend(instruction),
        }
        rest = after;
    }

    // Compilers declare more capabilities than they use; what is really used is checked later.
    let options =
        Options { adjust_coordinate_space: false, strict_capabilities: false, ..Options::default() };
    let mut unread = kept.iter().copied();
    match Frontend::new(&mut unread, &options).parse() {
        Ok(module) => Ok((module, lines)),
        Err(error) => Err(lines.failure(Some(kept.len() - unread.len() - 1), &with_causes(&error))),
    }
}
