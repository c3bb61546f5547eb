//! The expressions of `decltype`, of `enable_if` and of other template arguments.

use self::Field::{Argument, Arguments, List, Name, Operand};
use super::{Converter, Item, Result, UNKNOWN_CODE, inner};
use crate::cpp::tree::Precedence::{self, *};
use crate::cpp::tree::{Node, NodeId};
use crate::signature::{Scalar, Type};

/// The library's name for each operator, its spelling, and how tightly it binds.
#[rustfmt::skip]
const OPERATORS: [(&str, &str, Precedence); 49] = [
    ("New", " new", Unary), ("NewArray", " new[]", Unary), ("Delete", " delete", Unary),
    ("DeleteArray", " delete[]", Unary), ("CoAwait", " co_await", Unary), ("UnaryPlus", "+", Unary),
    ("Neg", "-", Unary), ("AddressOf", "&", Unary), ("Deref", "*", Unary), ("BitNot", "~", Unary),
    ("Not", "!", Unary), ("PostInc", "++", Postfix), ("PostDec", "--", Postfix),
    ("DerefMember", "->", Postfix), ("Call", "()", Postfix), ("Index", "[]", Postfix),
    ("DerefMemberPtr", "->*", Member), ("Mul", "*", Product), ("Div", "/", Product),
    ("Rem", "%", Product), ("Add", "+", Sum), ("Sub", "-", Sum), ("Shl", "<<", Shift),
    ("Shr", ">>", Shift), ("Spaceship", "<=>", ThreeWay), ("Less", "<", Order),
    ("Greater", ">", Order), ("LessEq", "<=", Order), ("GreaterEq", ">=", Order),
    ("Eq", "==", Equality), ("Ne", "!=", Equality), ("BitAnd", "&", BitAnd), ("BitXor", "^", BitXor),
    ("BitOr", "|", BitOr), ("LogicalAnd", "&&", And), ("LogicalOr", "||", Or),
    ("Question", "?", Condition), ("Assign", "=", Assignment), ("AddAssign", "+=", Assignment),
    ("SubAssign", "-=", Assignment), ("MulAssign", "*=", Assignment), ("DivAssign", "/=", Assignment),
    ("RemAssign", "%=", Assignment), ("BitAndAssign", "&=", Assignment),
    ("BitOrAssign", "|=", Assignment), ("BitXorAssign", "^=", Assignment),
    ("ShlAssign", "<<=", Assignment), ("ShrAssign", ">>=", Assignment), ("Comma", ",", Comma),
];

/// The spelling and the precedence of an operator, which may be wrapped in its name.
pub(super) fn operator(item: &Item<'_>) -> Result<(&'static str, Precedence)> {
    let tag = item.inner().unwrap_or(item).tag;
    let row = OPERATORS.iter().find(|row| row.0 == tag);
    row.map(|row| (row.1, row.2)).ok_or(UNKNOWN_CODE)
}

/// What a field of an expression is.
#[derive(Clone, Copy)]
enum Field {
    Type,
    Name,
    Operand,
    /// An expression in parentheses.
    Argument,
    /// Expressions in parentheses.
    Arguments,
    /// Expressions without them.
    List,
}

/// The expressions that are words around their fields, with a `#` for each.
#[rustfmt::skip]
const FORMS: [(&str, &str, Precedence, &[Field]); 26] = [
    ("PrefixInc", "++#", Unary, &[Operand]),
    ("PrefixDec", "--#", Unary, &[Operand]),
    ("Call", "##", Postfix, &[Operand, Arguments]),
    ("ConversionOne", "(#)#", Cast, &[Field::Type, Argument]),
    ("ConversionMany", "(#)#", Cast, &[Field::Type, Arguments]),
    ("ConversionBraced", "#{#}", Postfix, &[Field::Type, List]),
    ("BracedInitList", "{#}", Primary, &[List]),
    ("DynamicCast", "dynamic_cast<#>#", Postfix, &[Field::Type, Argument]),
    ("StaticCast", "static_cast<#>#", Postfix, &[Field::Type, Argument]),
    ("ConstCast", "const_cast<#>#", Postfix, &[Field::Type, Argument]),
    ("ReinterpretCast", "reinterpret_cast<#>#", Postfix, &[Field::Type, Argument]),
    ("TypeidType", "typeid (#)", Postfix, &[Field::Type]),
    ("TypeidExpr", "typeid #", Postfix, &[Argument]),
    ("SizeofType", "sizeof (#)", Unary, &[Field::Type]),
    ("SizeofExpr", "sizeof #", Unary, &[Argument]),
    ("AlignofType", "alignof (#)", Unary, &[Field::Type]),
    ("AlignofExpr", "alignof #", Unary, &[Argument]),
    ("Noexcept", "noexcept #", Unary, &[Argument]),
    ("Member", "#.#", Postfix, &[Operand, Name]),
    ("DerefMember", "#->#", Postfix, &[Operand, Name]),
    ("PointerToMember", "#.*#", Member, &[Operand, Operand]),
    ("Delete", "delete #", Unary, &[Operand]),
    ("DeleteArray", "delete[] #", Unary, &[Operand]),
    ("GlobalDelete", "::delete #", Unary, &[Operand]),
    ("Throw", "throw #", Assignment, &[Operand]),
    ("Rethrow", "throw", Assignment, &[]),
];

impl Converter<'_> {
    pub(super) fn expression(&mut self, expression: &Item<'_>) -> Result<NodeId> {
        self.nested(
            |this| match FORMS.iter().find(|row| row.0 == expression.tag) {
                Some(&(_, pattern, precedence, kinds)) => {
                    let mut operands = Vec::new();
                    for (&kind, field) in kinds.iter().zip(&expression.fields) {
                        operands.push(this.field(kind, field)?);
                    }
                    Ok(this.sequence(precedence, pattern, &operands))
                }
                None => this.other_expression(expression),
            },
        )
    }

    fn field(&mut self, kind: Field, field: &Item<'_>) -> Result<NodeId> {
        let node = match kind {
            Field::Type => return self.ty(field),
            Name => return Ok(self.name(inner(field)?)?.0),
            Operand => return self.operand(Postfix, field),
            Argument => Node::Parenthesized(vec![self.expression(field)?]),
            Arguments => Node::Parenthesized(self.each(&field.fields, Self::expression)?),
            List => Node::Pack(self.each(&field.fields, Self::expression)?),
        };
        Ok(self.tree.add(node))
    }

    fn other_expression(&mut self, expression: &Item<'_>) -> Result<NodeId> {
        let node = match expression.split() {
            ("Primary", [primary]) => return self.primary(primary),
            ("TemplateParam", [parameter]) => return self.parameter(parameter),
            ("FunctionParam", [parameter]) => return Ok(self.function_parameter(parameter)),
            ("UnresolvedName", [name]) => return self.unresolved_name(name),
            ("Binary", [name, left, right]) => return self.binary(name, left, right),
            ("Fold", [fold]) => return self.fold(fold),
            ("PackExpansion", [pattern]) => Node::Expansion(self.expression(pattern)?),
            _ => {
                let (precedence, pattern, operands) = self.operation(expression)?;
                return Ok(self.sequence(precedence, &pattern, &operands));
            }
        };
        Ok(self.tree.add(node))
    }

    fn operation(&mut self, expression: &Item<'_>) -> Result<(Precedence, String, Vec<NodeId>)> {
        let size = |pack: NodeId| (Unary, "sizeof...(#)".to_owned(), vec![pack]);
        Ok(match expression.split() {
            ("Unary", [name, operand]) => {
                let (spelling, precedence) = operator(name)?;
                let pattern = match precedence {
                    Postfix => format!("#{spelling}"),
                    _ => format!("{spelling}#"),
                };
                (precedence, pattern, vec![self.operand(Postfix, operand)?])
            }
            ("Ternary", [name, condition, yes, no]) if operator(name)?.1 == Condition => {
                let (condition, yes) = (self.operand(Or, condition)?, self.expression(yes)?);
                let operands = vec![condition, yes, self.operand(Assignment, no)?];
                (Condition, "# ? # : #".to_owned(), operands)
            }
            ("SizeofTemplatePack", [parameter]) => size(self.parameter(parameter)?),
            ("SizeofFunctionPack", [parameter]) => size(self.function_parameter(parameter)),
            ("SizeofCapturedTemplatePack", [arguments]) => {
                let pack = Node::Pack(self.each(&arguments.fields, Self::argument)?);
                size(self.tree.add(pack))
            }
            ("New" | "GlobalNew" | "NewArray" | "GlobalNewArray", [place, ty, initializer]) => {
                let scope = if expression.tag.starts_with('G') {
                    "::"
                } else {
                    ""
                };
                let array = if expression.tag.ends_with('y') {
                    "[]"
                } else {
                    ""
                };
                let place = self.field(
                    if place.fields.is_empty() {
                        List
                    } else {
                        Arguments
                    },
                    place,
                )?;
                let mut operands = vec![place, self.ty(ty)?];
                if let Some(arguments) = initializer.inner() {
                    operands.push(self.field(Arguments, inner(arguments)?)?);
                }
                (Unary, format!("{scope}new{array}# ##"), operands)
            }
            _ => return Err(UNKNOWN_CODE),
        })
    }

    /// An expression that is in parentheses if it binds less tightly than `loosest`.
    fn operand(&mut self, loosest: Precedence, expression: &Item<'_>) -> Result<NodeId> {
        let node = Node::Operand(loosest, self.expression(expression)?);
        Ok(self.tree.add(node))
    }

    fn binary(&mut self, name: &Item<'_>, left: &Item<'_>, right: &Item<'_>) -> Result<NodeId> {
        let (spelling, precedence) = operator(name)?;
        let tighter = OPERATORS.iter().map(|row| row.2);
        let tighter = tighter.filter(|it| *it < precedence).max();
        let (pattern, sides) = match (spelling, tighter.unwrap_or(Primary).max(Cast)) {
            ("[]", _) => ("#[#]".to_owned(), [Postfix, Comma]),
            (",", tighter) => ("#, #".to_owned(), [Comma, tighter]),
            _ if precedence == Assignment => (format!("# {spelling} #"), [Or, Assignment]),
            (_, tighter) => (format!("# {spelling} #"), [precedence, tighter]),
        };
        let operands = [
            self.operand(sides[0], left)?,
            self.operand(sides[1], right)?,
        ];
        let node = self.sequence(precedence, &pattern, &operands);
        Ok(match spelling {
            ">" | ">>" => self.tree.add(Node::Greater(node)),
            _ => node,
        })
    }

    fn fold(&mut self, fold: &Item<'_>) -> Result<NodeId> {
        let spelling = operator(inner(fold)?)?.0;
        let (pattern, pack) = match fold.tag {
            "UnaryLeft" => (format!("(... {spelling} #)"), 0),
            "UnaryRight" => (format!("(# {spelling} ...)"), 0),
            tag => (
                format!("(# {spelling} ... {spelling} #)"),
                usize::from(tag == "BinaryLeft"),
            ),
        };
        let mut operands = Vec::new();
        for (index, operand) in fold.fields[1..].iter().enumerate() {
            operands.push(match index == pack {
                true => {
                    let expansion = Node::Expansion(self.expression(operand)?);
                    let expansion = self.tree.add(expansion);
                    self.tree.add(Node::Parenthesized(vec![expansion]))
                }
                false => self.operand(Cast, operand)?,
            });
        }
        Ok(self.sequence(Primary, &pattern, &operands))
    }

    /// A symbol does not record the name of a parameter, so this is its code: `fp`, `fp0`, `fp1`.
    fn function_parameter(&mut self, parameter: &Item<'_>) -> NodeId {
        self.word(match parameter.fields.last().and_then(Item::number) {
            None => "this".to_owned(),
            Some(0) => "fp".to_owned(),
            Some(index) => format!("fp{}", index - 1),
        })
    }

    pub(super) fn primary(&mut self, primary: &Item<'_>) -> Result<NodeId> {
        let (ty, value) = match primary.split() {
            ("Literal", [ty, start, end]) => (self.ty(ty)?, self.text(start, end)?),
            ("External", [name]) if name.tag == "Encoding" => return self.encoding(inner(name)?),
            _ => return Err(UNKNOWN_CODE),
        };
        let value = (value.strip_prefix('n')).map_or(value.to_owned(), |it| format!("-{it}"));
        let scalar = match &self.tree[ty] {
            Node::Word(word) if word == "std::nullptr_t" => return Ok(self.word("nullptr")),
            Node::OpenCl(Type::Scalar(scalar)) => *scalar,
            _ => Scalar::Void,
        };
        let pattern = match (scalar, value.as_str()) {
            (Scalar::Bool, "0") => return Ok(self.word("false")),
            (Scalar::Bool, "1") => return Ok(self.word("true")),
            // These are the bits of the value.
            (Scalar::Half | Scalar::Float | Scalar::Double, _) => format!("(#)[{value}]"),
            _ if !(value.trim_start_matches('-').bytes()).all(|it| it.is_ascii_digit()) => {
                return Err(UNKNOWN_CODE);
            }
            _ => match INTEGER_SUFFIXES.iter().find(|row| row.1 == scalar) {
                Some((suffix, _)) => return Ok(self.word(value + suffix)),
                None => format!("(#){value}"),
            },
        };
        Ok(self.sequence(Primary, &pattern, &[ty]))
    }

    pub(super) fn decltype(&mut self, decltype: &Item<'_>) -> Result<NodeId> {
        self.parameters += 1;
        let expression = self.field(Argument, inner(decltype)?)?;
        Ok(self.sequence(Primary, "decltype#", &[expression]))
    }

    pub(super) fn unresolved_type(&mut self, ty: &Item<'_>) -> Result<NodeId> {
        match ty.split() {
            ("Template", [parameter, arguments]) => {
                let parameter = self.parameter(parameter)?;
                self.with_arguments(parameter, arguments)
            }
            _ => self.decltype(inner(ty)?),
        }
    }

    /// A name whose meaning depends on the template arguments: `is_same<T, int>::value`.
    fn unresolved_name(&mut self, name: &Item<'_>) -> Result<NodeId> {
        let mut scopes = Vec::new();
        if name.tag.starts_with("Global") {
            scopes.push(self.word(""));
        }
        let (base, before) = name.fields.split_last().ok_or(UNKNOWN_CODE)?;
        for field in before {
            match field.tag {
                "" => scopes.extend(self.each(&field.fields, Self::simple_name)?),
                _ => scopes.push(self.handle(field)?),
            }
        }
        let mut node = match base.split() {
            ("Operator", [name, arguments]) => {
                let name = self.operator_name(name)?;
                self.with_arguments(name, arguments)?
            }
            ("Destructor", [class]) => {
                let class = match class.tag {
                    "Unresolved" => self.handle(inner(class)?)?,
                    _ => self.simple_name(class)?,
                };
                self.sequence(Primary, "~#", &[class])
            }
            _ => self.simple_name(base)?,
        };
        for scope in scopes.into_iter().rev() {
            node = self.tree.add(Node::Scoped(scope, node));
        }
        Ok(node)
    }

    /// What wraps an identifier and its optional template arguments.
    fn simple_name(&mut self, wrapper: &Item<'_>) -> Result<NodeId> {
        let [name, arguments] = &inner(wrapper)?.fields[..] else {
            return Err(UNKNOWN_CODE);
        };
        let name = self.word(self.identifier(name)?);
        self.with_arguments(name, arguments)
    }
}

/// The integer types that a literal has by its suffix.
pub(crate) const INTEGER_SUFFIXES: [(&str, Scalar); 6] = [
    ("", Scalar::Int),
    ("u", Scalar::UInt),
    ("l", Scalar::Long),
    ("ul", Scalar::ULong),
    ("ll", Scalar::LongLong),
    ("ull", Scalar::ULongLong),
];
