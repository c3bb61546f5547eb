//! The table of operations.

mod forms;

/// Declares the operations, grouped by origin. The lines of a row hold its variant, name,
/// printable name, SPIR-V instructions and example; its signatures and evaluation; its summary; and
/// any [extras](crate::operation::Extras).
macro_rules! operations {
    ($($origin:ident {$(
        $variant:ident $name:literal $printable:literal $spirv:literal ($example:literal)
        $signatures:expr, $evaluation:expr,
        $summary:literal $(, $key:ident: $extra:expr)*;
    )*})*) => {
        /// An operation on constants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $($(#[doc = $summary] $variant,)*)*
        }

        impl Operation {
            /// Every operation: first those of [`Origin::Base`], in the order of Mesa's enum.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub(crate) fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }

        #[allow(clippy::needless_update, reason = "only some rows give every extra")]
        static ROWS: &[Row] = &[$($(Row {
            name: $name,
            printable: $printable,
            origin: Origin::$origin,
            signatures: &$signatures,
            spirv: $spirv,
            summary: $summary,
            evaluation: $evaluation,
            example: $example,
            extras: Extras { $($key: $extra,)* ..Extras::NONE },
        },)*)*];
    };
}

mod rows;

pub use rows::Operation;
