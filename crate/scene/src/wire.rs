//! Flat bytes that carry plain data from the worker's wasm module to the main one.
//!
//! Both ends are built together, so the format has no version and reading trusts it. Arrays of
//! numbers are copied whole, which keeps the main thread's share of a load short.

use glam::{DAffine3, DQuat, DVec3};

pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Self;

    fn put_many(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.put(out));
    }

    fn take_many(count: usize, input: &mut &[u8]) -> Vec<Self> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(Self::take(input));
        }
        items
    }

    fn to_wire(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.put(&mut out);
        out
    }

    fn from_wire(mut bytes: &[u8]) -> Self {
        Self::take(&mut bytes)
    }
}

pub(crate) fn advance<'a>(input: &mut &'a [u8], length: usize) -> &'a [u8] {
    let (head, rest) = input.split_at(length);
    *input = rest;
    head
}

/// Implements [`Wire`] for types that are their own bytes.
macro_rules! wire_pod {
    ($($type:ty),+) => {$(
        impl $crate::wire::Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::bytes_of(self));
            }
            fn take(input: &mut &[u8]) -> Self {
                bytemuck::pod_read_unaligned($crate::wire::advance(input, size_of::<Self>()))
            }
            fn put_many(items: &[Self], out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::cast_slice(items));
            }
            fn take_many(count: usize, input: &mut &[u8]) -> Vec<Self> {
                bytemuck::pod_collect_to_vec($crate::wire::advance(input, count * size_of::<Self>()))
            }
        }
    )+};
}

/// Declares a struct, or an enum without fields, that implements [`Wire`].
macro_rules! wire {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        pub struct $name { $($(#[$doc])* pub $field: $type,)+ }

        impl $crate::wire::Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::wire::Wire::put(&self.$field, out);)+
            }
            fn take(input: &mut &[u8]) -> Self {
                Self { $($field: $crate::wire::Wire::take(input),)+ }
            }
        }
    };
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$doc])* $variant,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// As the JavaScript API spells them, in the order of [`Self::ALL`].
            pub const NAMES: &[&str] = &[$($text),+];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|i| Self::ALL[i])
            }
        }

        impl $crate::wire::Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                out.push(*self as u8);
            }
            fn take(input: &mut &[u8]) -> Self {
                Self::ALL[$crate::wire::advance(input, 1)[0] as usize]
            }
        }
    };
}

pub(crate) use {wire, wire_pod};

wire_pod!(u8, u32, f32, f64, [f32; 2], [f32; 3], [u32; 2], DVec3, DQuat, DAffine3);

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
    fn take(input: &mut &[u8]) -> Self {
        u8::take(input) != 0
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        T::put_many(self, out);
    }
    fn take(input: &mut &[u8]) -> Self {
        T::take_many(u32::take(input) as usize, input)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }
    fn take(input: &mut &[u8]) -> Self {
        bool::take(input).then(|| T::take(input))
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        out.extend_from_slice(self.as_bytes());
    }
    fn take(input: &mut &[u8]) -> Self {
        String::from_utf8(Vec::take(input)).unwrap_or_default()
    }
}
