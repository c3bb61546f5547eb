//! Random C++ in the manner of SYCL's headers and of the programs that use them.

use fastrand::Rng;

use crate::clang::Language;

/// A template whose one parameter has the type that is its one argument.
pub(super) const TAKES_ITS_ARGUMENT: &str = "launch";

/// What the names of the `__spirv_` functions begin with. A number and an `x` follow.
pub(super) const SPIRV_NAME: &str = "__spirv_Op";

const PRELUDE: &str = r#"
typedef unsigned uint32_t;
typedef decltype(sizeof(0)) size_t;
template <class T, int N> using __ocl_vec_t = T __attribute__((ext_vector_type(N)));
using float4 = __ocl_vec_t<float, 4>;
using int2 = __ocl_vec_t<int, 2>;
using uchar16 = __ocl_vec_t<unsigned char, 16>;
using ulong3 = __ocl_vec_t<unsigned long, 3>;
namespace std {
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <class, class> struct is_same { static constexpr bool value = false; };
template <class T> constexpr bool is_integral_v = false;
template <class... T> struct tuple {};
template <class T, T V> struct integral_constant {};
template <class T> T &&declval();
inline namespace __cxx11 __attribute__((abi_tag("cxx11"))) { struct text {}; }
}
namespace __spv {
struct Scope { enum Flag : unsigned { CrossDevice, Device, Workgroup, Subgroup }; };
struct MemorySemanticsMask { enum Flag : unsigned { None }; };
enum class GroupOperation : unsigned { Reduce };
enum class MatrixUse : unsigned { MatrixA };
struct complex_float { float real; };
template <class T, size_t R, size_t C, Scope::Flag S, MatrixUse U> struct __spirv_JointMatrixINTEL;
template <class T, Scope::Flag S, size_t R, size_t C, MatrixUse U> struct __spirv_CooperativeMatrixKHR;
}
struct __spirv_Image__void_1_0_0_0_0_0_0;
namespace sycl { inline namespace _V1 {
namespace access { enum class mode { read = 1024 }; enum class target : short { device = 2014 }; }
namespace detail { namespace half_impl { struct half_t {}; } template <int D> struct array {}; }
namespace ext { namespace oneapi { template <class... P> struct property_list {}; } }
struct handler { int data; };
template <int D> struct id {};
template <int D, bool O = true> struct item {};
template <class T, int N> struct vec { using element = T; template <class U> struct rebind {}; };
template <class T, int D, access::mode M, access::target G, class P = ext::oneapi::property_list<>> struct accessor {};
template <class K> struct __pf_kernel_wrapper {};
} }
namespace { struct Hidden {}; }
struct Point { int x; struct Inner {}; enum Kind { A }; };
union Bits { int i; };
enum Colour { Red };
template <template <class...> class C, class T> struct Apply {};
template <class T> struct Traits { using type = T; using other = long; static constexpr int size = 2; };
template <auto V> struct Constant {};
template <class F> void launch(F) {}
int seed();
"#;

const OPENCL: &str = "
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
";

#[rustfmt::skip]
const SCALARS: [&str; 18] = [
    "bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
    "long", "unsigned long", "float", "double", "_Float16", "size_t", "float4", "int2", "uchar16", "ulong3",
];

#[rustfmt::skip]
const SPV_TYPES: [&str; 5] = [
    "__spv::Scope::Flag", "__spv::MemorySemanticsMask::Flag", "__spv::GroupOperation",
    "__spv::complex_float", "sycl::_V1::detail::half_impl::half_t",
];

#[rustfmt::skip]
const CLASSES: [&str; 10] = [
    "Point", "Point::Inner", "Point::Kind", "Bits", "Colour", "sycl::handler", "sycl::access::mode",
    "std::text", "decltype(nullptr)", "char16_t",
];

/// The types that depend on `T` and `N`.
#[rustfmt::skip]
const DEPENDENT: [&str; 16] = [
    "T", "T", "T", "sycl::id<N>", "sycl::vec<T, N>", "sycl::item<N + 1, (N > 1)>", "std::tuple<T, int, T>",
    "typename Traits<T>::type", "typename Traits<T>::other", "typename sycl::vec<T, N>::element",
    "sycl::id<Traits<T>::size * N>", "sycl::detail::array<sizeof(T) << N>", "Apply<std::tuple, T>",
    "typename sycl::vec<int, N>::template rebind<T>", "sycl::item<-N, std::is_same<T, int>::value>",
    "sycl::accessor<T, N, sycl::access::mode::read, sycl::access::target::device>",
];

/// Conditions that hold, and results that can be worked out from `n`, an `int`, and `p`, a `T *`.
#[rustfmt::skip]
const CONDITIONS: [&str; 7] = [
    "(N > 0)", "!std::is_same<T, void>::value", "(sizeof(T) >= 1) && N != 0", "!std::is_integral_v<T> || N == 9",
    "Traits<T>::size == 2", "(N < 9 ? true : false)", "(((N | 1) & 1) + alignof(T) > 1)",
];
#[rustfmt::skip]
const EXPRESSIONS: [&str; 9] = [
    "n + N", "p", "p + n * 2", "static_cast<long>(N) - n", "!p", "sizeof(*p) / n", "p == p ? N : -n",
    "std::declval<Traits<T>>().size", "(short)N",
];

#[rustfmt::skip]
const OPERATORS: [&str; 16] = [
    "+", "-", "*", "/", "%", "==", "!=", "&&", "|", "^", "+=", "*=", "<<", ">=", "<", ",",
];

pub(super) struct Generator {
    pub(super) language: Language,
    random: Rng,
    count: usize,
}

/// A `__spirv_` function, as clang and as the product get it.
pub(super) struct Declaration {
    pub(super) number: usize,
    pub(super) source: String,
    pub(super) prototype: String,
}

impl Generator {
    pub(super) fn new(seed: u64, language: Language) -> Self {
        Self {
            language,
            random: Rng::with_seed(seed),
            count: 0,
        }
    }

    pub(super) fn prelude(&self) -> String {
        [if self.is_sycl() { "" } else { OPENCL }, PRELUDE].concat()
    }

    /// Declarations that give a few symbols.
    pub(super) fn group(&mut self) -> String {
        self.count += 1;
        let text = match self.random.usize(..8) {
            0 | 1 => self.function(),
            2 => self.class(),
            3..6 => self.template(),
            6 => self.lambdas(),
            _ => self.variables(),
        };
        let scope = self.pick(&["", "", "app", "app::detail", "sycl::ext::intel", "std"]);
        match scope {
            "" => text + "\n",
            _ => format!("namespace {scope} {{ {text} }}\n"),
        }
    }

    fn function(&mut self) -> String {
        let number = self.count;
        if self.one_in(5) {
            let (operator, other) = (self.pick(&OPERATORS), self.parameter(false));
            return format!(
                "struct O{number} {{}}; void operator{operator}(const O{number} &, {other}) {{}}"
            );
        }
        let before = self.pick(&["", "", "", "static", "__attribute__((abi_tag(\"v2\")))"]);
        let mut parameters = self.parameters(false);
        if !self.is_sycl() && self.one_in(4) {
            let opaque = self.pick(&["image2d_t", "write_only image3d_t", "sampler_t", "event_t"]);
            parameters = format!("{opaque}, {}, {opaque}", self.parameter(false));
        } else if self.one_in(12) {
            parameters = format!("{}, Hidden, ...", self.parameter(false));
        }
        format!("__attribute__((used)) {before} void f{number}({parameters}) {{}}")
    }

    fn class(&mut self) -> String {
        let name = format!("C{}", self.count);
        let (first, second) = (self.parameter(true), self.parameters(true));
        let mut members =
            format!("{name}({first}, Bits) {{}} {name}(const {name} &) {{}} ~{name}() {{}} ");
        let qualifiers = self.member_qualifiers();
        members += &format!("void get({second}) {qualifiers} {{}} ");
        let (operator, qualifiers) = (
            self.pick(&["()", "[]", "=", "-=", "<"]),
            self.member_qualifiers(),
        );
        members += &format!(
            "void operator{operator}({}) {qualifiers} {{}} ",
            self.parameter(true)
        );
        members += &format!(
            "operator Traits<{}>() const {{ return {{}}; }} ",
            self.ty(1, true)
        );
        members += &format!(
            "template <class U> U with(U, T, {}) const; ",
            self.parameter(true)
        );
        members += &format!("template <class U> {name}(U, Traits<U>, {name} *);");
        let (arguments, own) = (self.arguments(), self.ty(1, false));
        format!(
            "template <class T, int N> struct {name} {{ {members} }}; template struct {name}<{arguments}>; \
             extern \"C\" void use{name}() {{ auto p = &{name}<{arguments}>::with<{own}>; \
             {name}<{arguments}> made(1, Traits<int>(), nullptr); }}"
        )
    }

    fn template(&mut self) -> String {
        let (name, mut arguments) = (format!("t{}", self.count), self.arguments());
        let (mut header, mut parameters) = ("class T, int N".to_owned(), self.parameters(true));
        let mut result = self.parameter(true);
        match self.random.usize(..7) {
            0 => {
                result = format!(
                    "typename std::enable_if<{}, T>::type",
                    self.pick(&CONDITIONS)
                )
            }
            1 => {
                header += &format!(
                    ", typename std::enable_if<{}, int>::type = 0",
                    self.pick(&CONDITIONS)
                )
            }
            2 => {
                parameters = format!("int n, T *p, {}", self.parameter(true));
                result = format!("decltype({})", self.pick(&EXPRESSIONS));
            }
            3 => {
                let pattern = self.pick(&["P", "const P &", "P &&", "sycl::vec<P, N>", "P *"]);
                header += ", class... P";
                parameters = format!("{}, {pattern}...", self.parameter(true));
                result = self
                    .pick(&[
                        "void",
                        "std::tuple<P...>",
                        "sycl::id<sizeof...(P)>",
                        "std::tuple<T, Traits<P>...>",
                    ])
                    .to_owned();
                for _ in 0..self.random.usize(..4) {
                    arguments += &format!(", {}", self.ty(1, false));
                }
            }
            4 if self.random.bool() => {
                header += ", int... I";
                parameters = format!("std::tuple<sycl::id<I>...>, {}", self.parameter(true));
                // llvm-cxxfilt does not expand an empty pack of values.
                arguments += self.pick(&[", 0", ", 0, 1, 2"]);
            }
            4 => {
                header += ", auto V";
                parameters = "Constant<V>, T &&".to_owned();
                let value = self.pick(&[
                    "'a'",
                    "-3",
                    "7ul",
                    "true",
                    "Red",
                    "sycl::access::mode::read",
                    "nullptr",
                ]);
                arguments += &format!(", {value}");
            }
            5 => {
                header += ", template <class...> class C";
                // llvm-cxxfilt gives such a parameter no slot, and misreads any back-reference after it.
                parameters = format!("{}, C<long, int>", self.parameter(true));
                arguments += self.pick(&[", std::tuple", ", sycl::ext::oneapi::property_list"]);
            }
            _ => {}
        }
        format!(
            "template <{header}> auto {name}({parameters}) -> {result}; \
             extern \"C\" void use{name}() {{ auto p = &{name}<{arguments}>; }}"
        )
    }

    /// Lambdas and local classes, as in a command group.
    fn lambdas(&mut self) -> String {
        let (name, is_template) = (format!("l{}", self.count), self.random.bool());
        let (outer, inner) = (self.parameters(is_template), self.parameters(is_template));
        let mut body = format!(
            "auto group = [](sycl::handler &) {{ auto first = [] {{}}; auto second = [] {{}}; second(); \
             auto body = []({inner}) {{}}; auto p = &decltype(body)::operator(); launch(body); NAME(decltype(body)) }}; \
             auto p = &decltype(group)::operator(); \
             struct Local {{ void run({inner}) {{}} }}; auto q = &Local::run; launch(Local()); \
             NAME(sycl::__pf_kernel_wrapper<Local>)"
        );
        if !is_template {
            body += "auto any = [](auto, const auto &...) {}; any(1, 2.f, Point()); launch(any);";
        }
        let name_kernel = match self.is_sycl() {
            true => {
                "{ const char *volatile name = __builtin_sycl_unique_stable_name(__VA_ARGS__); }"
            }
            false => "",
        };
        let start = format!("\n#undef NAME\n#define NAME(...) {name_kernel}\n");
        match is_template {
            true => format!(
                "{start}template <class T, int N> void {name}({outer}) {{ {body} }} \
                 extern \"C\" void use{name}() {{ auto p = &{name}<{}>; }}",
                self.arguments()
            ),
            false => {
                let linkage = self.pick(&["inline", ""]);
                format!(
                    "{start}__attribute__((used)) {linkage} void {name}(Point::Kind, {}) {{ {body} }}",
                    self.parameter(false)
                )
            }
        }
    }

    fn variables(&mut self) -> String {
        let (number, ty, parameter) = (self.count, self.ty(2, false), self.parameter(false));
        let space = if self.is_sycl() { "" } else { "__global" };
        format!(
            "template <class T> {space} int v{number} = seed(); \
             template <class T> struct S{number} {{ static {space} int member; }}; \
             __attribute__((used)) inline int g{number}(Colour, Bits &, {parameter}) {{ \
             static {space} int count = 1; {{ static {space} int count = 2; count++; }} \
             return count++ + v{number}<{ty}> + S{number}<{ty}>::member; }}"
        )
    }

    /// A declaration as SYCL's headers have them, with the arguments of a template.
    pub(super) fn spirv_declaration(&mut self) -> Declaration {
        self.count += 1;
        let (number, is_template) = (self.count, self.random.bool());
        let name = format!("{SPIRV_NAME}{number}x");
        let mut parameters =
            Vec::from_iter((0..self.random.usize(..6)).map(|_| self.spirv_parameter(is_template)));
        parameters.insert(
            self.random.usize(..=parameters.len()),
            self.pick(&SPV_TYPES).to_owned(),
        );
        let (parameters, result) = (parameters.join(", "), self.spirv_parameter(is_template));
        let (header, arguments) = match is_template {
            true => {
                let ty = match self.one_in(4) {
                    true => format!("{} int *", self.space(true)),
                    false => self.spirv_type(false),
                };
                let scope =
                    self.pick(&["", ", __spv::Scope::Workgroup", ", (__spv::Scope::Flag)1"]);
                (
                    "template <typename T, size_t R, __spv::MatrixUse U, __spv::Scope::Flag S = __spv::Scope::Flag::Subgroup> ",
                    format!(
                        "<{ty}, {}, (__spv::MatrixUse){}{scope}>",
                        self.random.u8(1..),
                        self.random.u8(..3)
                    ),
                )
            }
            false => ("", String::new()),
        };
        let (open, scope, close) = match self.one_in(8) {
            true => ("namespace __spv { ", "__spv::", " }"),
            false => ("", "", ""),
        };
        Declaration {
            number,
            source: format!(
                "{open}{header}auto {name}({parameters}) -> {result};{close} \
                 extern \"C\" void use{number}() {{ auto p = &{scope}{name}{arguments}; }}\n"
            ),
            prototype: format!(
                "{header}extern {result} {scope}{name}{arguments}({parameters}) noexcept;"
            ),
        }
    }

    fn spirv_parameter(&mut self, is_template: bool) -> String {
        let (space, constant) = (self.space(true), self.pick(&["", "", "const", "volatile"]));
        let matrices = [
            "__spv::__spirv_JointMatrixINTEL<T, R, 16ul, S, U>",
            "__spv::__spirv_CooperativeMatrixKHR<T, S, R, R, (__spv::MatrixUse)2>",
            "__spv::__spirv_JointMatrixINTEL<float, 8ul, 16ul, __spv::Scope::Subgroup, (__spv::MatrixUse)0>",
            "__spirv_Image__void_1_0_0_0_0_0_0",
            "void",
        ];
        let ty = self.spirv_type(is_template);
        match self.random.usize(..8) {
            0 | 1 => format!("{constant} {space} {ty} *"),
            2 => format!("{constant} {space} {ty} {}", self.pick(&["&", "&", "&&"])),
            3 => format!(
                "{constant} {space} {} *",
                self.pick(&matrices[if is_template { 0 } else { 2 }..])
            ),
            4 if self.one_in(3) => format!("{space} {ty} *{constant} *"),
            _ => ty,
        }
    }

    fn spirv_type(&mut self, is_template: bool) -> String {
        match self.random.usize(..8) {
            0..3 if is_template => self.pick(&[
                "T",
                "T",
                "sycl::_V1::vec<T, 4>",
                "std::integral_constant<size_t, R>",
            ]),
            0 | 3 => self.pick(&SPV_TYPES),
            4 => self.pick(&[
                "uint32_t",
                "__ocl_vec_t<_Float16, 8>",
                "__ocl_vec_t<float, 4>",
                "sycl::_V1::id<2>",
                "Point",
            ]),
            _ => self.scalar(),
        }
        .to_owned()
    }

    fn arguments(&mut self) -> String {
        format!("{}, {}", self.ty(2, false), self.random.u8(1..4))
    }

    fn parameters(&mut self, is_dependent: bool) -> String {
        Vec::from_iter((0..self.random.usize(..6)).map(|_| self.parameter(is_dependent))).join(", ")
    }

    fn parameter(&mut self, is_dependent: bool) -> String {
        let ty = self.ty(2, is_dependent);
        match self.random.usize(..6) {
            0 | 1 => format!("{} {}", self.qualified(ty), self.pick(&["&", "&", "&&"])),
            _ => ty,
        }
    }

    /// A type without qualifiers of its own, with at most `depth` others nested in it.
    fn ty(&mut self, depth: usize, is_dependent: bool) -> String {
        let choice = self.random.usize(..if depth == 0 { 6 } else { 14 });
        let mut inner = || self.ty(depth.saturating_sub(1), is_dependent);
        let (first, second) = match choice {
            0..6 => Default::default(),
            _ => (inner(), inner()),
        };
        match choice {
            0..3 if is_dependent => self.pick(&DEPENDENT).to_owned(),
            0 | 1 | 3 => self.scalar().to_owned(),
            2 => self.pick(&SPV_TYPES).to_owned(),
            4 | 5 => self.pick(&CLASSES).to_owned(),
            6..9 => format!("{} *", self.qualified(first)),
            9 => format!("sycl::vec<{first}, {}>", self.random.u8(1..17)),
            10 => format!("std::tuple<{first}, {second} const>"),
            11 => format!(
                "sycl::accessor<{first}, {}, (sycl::access::mode){}, (sycl::access::target){}>",
                self.random.u8(..4),
                self.random.u16(1024..1030),
                self.random.i16(-2..3)
            ),
            12 => format!(
                "sycl::item<{}, {}>",
                self.random.i8(-1..4),
                self.random.bool()
            ),
            _ => match self.random.usize(..4) {
                0 => format!(
                    "std::tuple<{} (*)[{}]>",
                    self.qualified(first),
                    self.random.u8(1..)
                ),
                // llvm-cxxfilt cannot write the address space that C++ for OpenCL gives a function.
                1 if self.is_sycl() => format!("std::tuple<{first} (*)({second})>"),
                2 => format!("std::tuple<{first} Point::*>"),
                _ => format!(
                    "std::integral_constant<unsigned long, {}>",
                    self.random.u32(..)
                ),
            },
        }
    }

    fn qualified(&mut self, ty: String) -> String {
        let qualifiers = self.pick(&["", "", "const", "const", "volatile", "const volatile"]);
        // llvm-cxxfilt loses count at C++ for OpenCL's private pointers.
        format!("{ty} {qualifiers} {}", self.space(self.is_sycl()))
    }

    fn scalar(&mut self) -> &'static str {
        match self.is_sycl() && self.one_in(8) {
            true => self.pick(&["__bf16", "long long", "unsigned long long"]),
            false => self.pick(&SCALARS),
        }
    }

    fn space(&mut self, may_be_private: bool) -> &'static str {
        let spaces: &[_] = match self.is_sycl() {
            true => &[
                "__attribute__((opencl_private))",
                "",
                "",
                "__attribute__((opencl_global))",
                "__attribute__((opencl_local))",
            ],
            false => &[
                "__private",
                "",
                "",
                "__global",
                "__local",
                "__constant",
                "__generic",
            ],
        };
        self.pick(&spaces[usize::from(!may_be_private)..])
    }

    fn member_qualifiers(&mut self) -> String {
        let space = if self.is_sycl() {
            ""
        } else {
            self.pick(&["", "", "__global", "__local"])
        };
        format!(
            "{} {space} {}",
            self.pick(&["", "const", "const volatile"]),
            self.pick(&["", "", "&", "&&"])
        )
    }

    fn is_sycl(&self) -> bool {
        self.language == Language::Sycl
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }
}
