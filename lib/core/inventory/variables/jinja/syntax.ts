import type { Value } from '../../../model';

export interface Arguments {
  positional: Expression[];
  named: [string, Expression][];
}

export type Expression =
  | { kind: 'literal'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'list' | 'tuple'; items: Expression[] }
  | { kind: 'mapping'; entries: [Expression, Expression][] }
  | { kind: 'attribute'; of: Expression; name: string }
  | { kind: 'index'; of: Expression; index: Expression }
  | { kind: 'slice'; of: Expression; from?: Expression; to?: Expression }
  | { kind: 'call'; of: Expression; args: Arguments }
  | { kind: 'filter' | 'test'; of: Expression; name: string; args: Arguments }
  | { kind: 'not' | 'negate'; of: Expression }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'conditional'; test: Expression; then: Expression; otherwise?: Expression };

export type Statement =
  | { kind: 'text'; text: string }
  | { kind: 'output'; value: Expression }
  | { kind: 'if'; test: Expression; then: Statement[]; otherwise: Statement[] }
  | { kind: 'for'; name: string; items: Expression; body: Statement[] }
  | { kind: 'set'; name: string; value: Expression };
