//! Y-flip and depth-range conversion, done on naga's representation so that every target gets them.

use naga::{
    BinaryOperator, Binding, BuiltIn, Expression, Function, Handle, Literal, Module, ShaderStage, Span,
    Statement, TypeInner,
};

use crate::options::{DepthRange, Options};

/// Replaces each vertex entry point by one that calls it and then adjusts the position.
pub fn adjust(module: &mut Module, options: &Options) {
    let y = if options.flip_y { -1.0 } else { 1.0 };
    let (z, w) = match options.depth_range {
        Some(DepthRange::ZeroToOne) => (0.5, 0.5),
        Some(DepthRange::MinusOneToOne) => (2.0, -1.0),
        None if options.flip_y => (1.0, 0.0),
        None => return,
    };
    for entry in module.entry_points.iter_mut().filter(|entry| entry.stage == ShaderStage::Vertex) {
        let Some(result) = entry.function.result.clone() else { continue };
        let mut outer = Function {
            name: entry.function.name.clone(),
            arguments: entry.function.arguments.clone(),
            result: Some(result.clone()),
            ..Function::default()
        };
        let mut inner = std::mem::take(&mut entry.function);
        inner.name = Some(format!("{}_unadjusted", entry.name));
        inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
        inner.result.iter_mut().for_each(|result| result.binding = None);

        let function = module.functions.append(inner, Span::UNDEFINED);
        let arguments = (0..outer.arguments.len() as u32).map(Expression::FunctionArgument);
        let arguments = arguments.map(|argument| add(&mut outer, argument)).collect();
        let returned = add(&mut outer, Expression::CallResult(function));
        outer.body.push(Statement::Call { function, arguments, result: Some(returned) }, Span::UNDEFINED);

        let value = if let TypeInner::Struct { members, .. } = &module.types[result.ty].inner {
            let components = members.iter().zip(0..).map(|(member, index)| {
                let field = add(&mut outer, Expression::AccessIndex { base: returned, index });
                match member.binding {
                    Some(Binding::BuiltIn(BuiltIn::Position { .. })) => {
                        convert(&mut outer, field, member.ty, [y, z, w])
                    }
                    _ => field,
                }
            });
            let components = components.collect();
            add(&mut outer, Expression::Compose { ty: result.ty, components })
        } else {
            convert(&mut outer, returned, result.ty, [y, z, w])
        };
        outer.body.push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
        entry.function = outer;
    }
}

/// `(p.x, a * p.y, b * p.z + c * p.w, p.w)`
fn convert(
    f: &mut Function,
    base: Handle<Expression>,
    ty: Handle<naga::Type>,
    [a, b, c]: [f32; 3],
) -> Handle<Expression> {
    let [x, y, z, w] = [0, 1, 2, 3].map(|index| add(f, Expression::AccessIndex { base, index }));
    let [y, left, right] = [(a, y), (b, z), (c, w)].map(|(factor, right)| {
        let left = add(f, Expression::Literal(Literal::F32(factor)));
        add(f, Expression::Binary { op: BinaryOperator::Multiply, left, right })
    });
    let z = add(f, Expression::Binary { op: BinaryOperator::Add, left, right });
    add(f, Expression::Compose { ty, components: vec![x, y, z, w] })
}

/// Appends an expression, with the statement that evaluates it if it needs one.
fn add(function: &mut Function, expression: Expression) -> Handle<Expression> {
    let emitted = !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_));
    let handle = function.expressions.append(expression, Span::UNDEFINED);
    if emitted {
        function.body.push(Statement::Emit(function.expressions.range_from(handle.index())), Span::UNDEFINED);
    }
    handle
}
