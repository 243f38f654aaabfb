// Finds the optional members of inputs that refuse `undefined`, by walking the exports' types.
import ts from 'typescript';
import { isOurs } from './user-program.mjs';

const declarationOf = (symbol) => symbol?.declarations?.[0];
const isDeclaredByUs = (symbol) =>
  symbol?.declarations?.some((declaration) => isOurs(declaration.getSourceFile())) ?? false;
const isMapped = (type) => (type.objectFlags & ts.ObjectFlags.Mapped) !== 0;

/** An optional method of an interface that users implement, such as `Driver`, is not an option. */
function isAbility(member) {
  const declaration = declarationOf(member);
  const owner = declaration?.parent.name?.text;
  return owner !== undefined && ts.isMethodSignature(declaration) && !owner.endsWith('Options');
}

/** What a value of the type is made of. Another library's types are not looked into. */
function partsOf(checker, type) {
  const none = { inner: [], members: [], signatures: [] };
  if (type.isUnionOrIntersection()) return { ...none, inner: type.types };
  if (type.isTypeParameter()) return { ...none, inner: [type.getConstraint() ?? []].flat() };
  if (!(type.flags & ts.TypeFlags.Object)) return none;

  const inner = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
  if (!isDeclaredByUs(type.symbol) && !isMapped(type)) return { ...none, inner };
  return {
    inner: [...inner, ...checker.getIndexInfosOfType(type).map((index) => index.type)],
    members: type
      .getProperties()
      .filter((member) => !member.declarations || isDeclaredByUs(member)),
    signatures: [...type.getCallSignatures(), ...type.getConstructSignatures()],
  };
}

/** Visits every type that `roots` lead to, once. `next` gives the types that one leads to. */
function walk(roots, next) {
  const seen = new Set(roots);
  for (const type of seen) for (const found of next(type)) seen.add(found);
  return seen;
}

/**
 * An input is whatever an exported function, or a method of what it returns, takes as an argument.
 * A type that is also returned, such as `Operation`, is an output: widening it would break the code
 * that reads it.
 */
export function strictInputs(program, files) {
  const checker = program.getTypeChecker();
  const typeOf = (symbol) => checker.getTypeOfSymbol(symbol);
  const contentsOf = (type) => {
    const { inner, members, signatures } = partsOf(checker, type);
    return [...inner, ...members.map(typeOf), ...signatures.map((each) => each.getReturnType())];
  };
  const exported = files
    .flatMap((file) =>
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))),
    )
    .map((symbol) =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
    )
    .filter((symbol) => symbol.flags & ts.SymbolFlags.Value);

  const outputs = walk(exported.map(typeOf), contentsOf);
  const isInput = (type) => !outputs.has(type);
  const taken = [...outputs]
    .flatMap((type) => partsOf(checker, type).signatures)
    .flatMap((signature) => signature.getParameters().map(typeOf));
  const inputs = walk(taken.filter(isInput), (type) => contentsOf(type).filter(isInput));

  // Not by assignability: what `?` adds to a member's type also passes for `undefined`.
  const refusesUndefined = (member) => {
    const type = typeOf(member);
    const choices = type.isUnion() ? type.types : [type];
    return !(type.flags & ts.TypeFlags.Unknown) && !choices.includes(checker.getUndefinedType());
  };
  // By declaration, since `Kind<Pod>` may be returned where `Kind<T>` is taken.
  const ownMembers = (type) => (isMapped(type) ? [] : partsOf(checker, type).members);
  const returned = new Set([...outputs].flatMap(ownMembers).map(declarationOf));
  return [...inputs].flatMap((type) =>
    partsOf(checker, type)
      .members.filter((member) => member.flags & ts.SymbolFlags.Optional && !isAbility(member))
      .filter((member) => isMapped(type) || !returned.has(declarationOf(member)))
      .filter(refusesUndefined)
      .map((member) => `${member.name} of ${checker.typeToString(type)}`),
  );
}
