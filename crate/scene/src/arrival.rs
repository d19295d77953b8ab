//! A large mesh on its way from the worker. Its long arrays travel apart, so that the page can take them in slices.

use bytemuck::{Pod, cast_slice};

use crate::MeshData;
use crate::wire::{Wire, wire};

wire! {
    #[derive(Default)]
    pub struct Arrival {
        /// Whole once all the words are received.
        pub mesh: MeshData,
        /// Of each primitive's attributes, and then of its indices.
        pub lengths: Vec<u32>,
    }
}

impl Arrival {
    /// The bytes of an arrival, and the words that it lacks.
    pub fn send(mut mesh: MeshData) -> (Vec<u8>, Vec<u32>) {
        let mut arrays: Vec<Vec<u32>> = Vec::new();
        for primitive in &mut mesh.primitives {
            arrays.extend(primitive.attributes.iter_mut().map(std::mem::take).map(bytemuck::cast_vec));
            arrays.push(std::mem::take(&mut primitive.indices));
        }
        let lengths = arrays.iter().map(|array| array.len() as u32).collect();
        (Self { mesh, lengths }.to_wire(), arrays.concat())
    }

    /// Takes the next of the words.
    pub fn receive(&mut self, mut words: &[u32]) {
        let mut lengths = self.lengths.iter();
        let mut length = || lengths.next().map_or(0, |length| *length as usize);
        for primitive in &mut self.mesh.primitives {
            primitive.attributes.iter_mut().for_each(|values| extend(values, length(), &mut words));
            extend(&mut primitive.indices, length(), &mut words);
        }
    }
}

fn extend<T: Pod>(array: &mut Vec<T>, length: usize, words: &mut &[u32]) {
    let missing = length - array.len();
    let (now, later) = words.split_at(missing.min(words.len()));
    array.reserve_exact(missing);
    array.extend_from_slice(cast_slice(now));
    *words = later;
}
