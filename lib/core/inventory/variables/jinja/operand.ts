import { Float, VaultText, type Value } from '../../../model';

/** A name, key or index that certainly has no value. */
export class Undefined {
  constructor(readonly name: string) {}
}

/**
 * A value that only a real run could tell. It is passed along like any other, and thrown once
 * something needs to look inside it. `reason` never quotes a value, which might be a secret.
 */
export class Unknown {
  constructor(
    readonly reason: string,
    /** The text that the value is known to start with. */
    readonly prefix = '',
  ) {}
}

/** A secret. Like any unknown value it cannot be looked into, so no answer can depend on it. */
export class Hidden extends Unknown {
  static readonly REASON = 'it is made from a value that is hidden';

  /** `shown` is the text with a mask in the secret's place. */
  constructor(readonly shown: string) {
    super(Hidden.REASON);
  }
}

/** A mapping whose entries are worked out on demand, such as `hostvars`. */
export class LazyMap {
  constructor(readonly get: (key: string) => Operand) {}
}

export type Operand = Value | Undefined | Unknown | LazyMap | Operand[] | Map<string, Operand>;

/** Ends the whole evaluation, however deep in other variables it is raised. */
export class LimitReached {
  constructor(readonly reason: string) {}
}

export const MAX_STEPS = 100_000;
export const MAX_DEPTH = 150;
export const MAX_TEXT = 1_000_000;
const CHARACTERS_PER_STEP = 100;

/** What an ordinary variable needs. It gets that much however much the others have taken. */
const ORDINARY = { steps: 200, characters: 500 };
const SHARED = { steps: 5_000_000, characters: 5_000_000 };

/** What all the variables of all hosts may cost together, beyond the ordinary. */
export class SharedBudget {
  private readonly spent = { steps: 0, characters: 0 };

  spend(unit: keyof typeof SHARED, amount: number): void {
    this.spent[unit] += amount;
    if (this.spent[unit] <= SHARED[unit]) return;
    throw new LimitReached(
      `the inventory's templates together go past the limit of ${SHARED[unit]} ${unit}`,
    );
  }
}

/** What one variable may cost, with everything that it refers to. */
export class Budget {
  private steps = 0;
  private depth = 0;

  constructor(private readonly shared?: SharedBudget) {}

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new LimitReached(`it takes more than ${MAX_STEPS} steps`);
    if (this.steps > ORDINARY.steps) this.shared?.spend('steps', steps);
  }

  /** Call it before building the text. */
  spendOnText(length: number): void {
    if (length > MAX_TEXT) throw new LimitReached(`it is longer than ${MAX_TEXT} characters`);
    if (length > ORDINARY.characters) this.shared?.spend('characters', length);
    this.spend(length / CHARACTERS_PER_STEP);
  }

  nested<T>(work: () => T): T {
    this.spend();
    if (this.depth >= MAX_DEPTH) throw new LimitReached(`it nests deeper than ${MAX_DEPTH} levels`);
    this.depth += 1;
    try {
      return work();
    } finally {
      this.depth -= 1;
    }
  }
}

export function unsupported(what: string): never {
  throw new Unknown(`it uses ${what}, which Quorate does not evaluate`);
}

export function wrongType(what: string): never {
  unsupported(`${what} on a value of that kind`);
}

/** Why a value cannot be looked into, if it cannot. Containers are not searched. */
export function obstacle(operand: Operand): Unknown | undefined {
  if (operand instanceof Unknown) return operand;
  if (operand instanceof Undefined)
    return new Unknown(`it uses ${operand.name}, which is undefined`);
  if (operand instanceof VaultText) return new Unknown('it is encrypted with Ansible Vault');
  if (operand instanceof LazyMap) return new Unknown("it uses all of a host's variables and facts");
  return undefined;
}

/** The operand as a value with nothing undefined, unknown or encrypted anywhere inside. */
export function settle(operand: Operand, budget: Budget): Value {
  if (typeof operand === 'string') budget.spendOnText(operand.length);
  if (operand === null || typeof operand !== 'object' || operand instanceof Float) return operand;
  const problem = obstacle(operand);
  if (problem) throw problem;
  if (Array.isArray(operand) || operand instanceof Map) {
    budget.nested(() => {
      for (const item of operand.values()) {
        budget.spend(0.1);
        settle(item, budget);
      }
    });
  }
  return operand as Value;
}

/** Runs `work`, and turns what it could not know into its result. */
export function orUnknown<T>(work: () => T): T | Unknown {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Unknown) return thrown;
    throw thrown;
  }
}
