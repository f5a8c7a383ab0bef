import type { Bundle } from '@/lib/core/carry';
import type { Plan } from '@/lib/core/model';
import type { Connection } from './connection';
import type { Interruption } from './interruption';
import type { InventorySteps } from './inventory-steps';
import type { Ledger } from './ledger';
import type { InventoryLock } from './lock';
import type { Masking } from './masking';
import type { RunOptions } from './options';
import type { RunLink } from './run-link';
import type { Terminal } from './terminal';

/** All that one `quorate run` works with. */
export interface Session {
  options: RunOptions;
  bundle: Bundle;
  plan: Plan;
  /** The Kubespray checkout, in which everything runs. */
  checkout: string;
  connection: Connection;
  inventory: InventorySteps;
  ledger: Ledger;
  lock: InventoryLock;
  masking: Masking;
  terminal: Terminal;
  interruption: Interruption;
  /** Absent when a bundle is run offline. */
  link: RunLink | undefined;
}
