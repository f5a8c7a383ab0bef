export { CommandReader, flattened, onlyReads } from './commands';
export { readPlaybookCommand, runFormOf } from './commands/ansible';
export { readSshCall } from './commands/ssh';
export { containersIn, type Container } from './commands/wrappers';
export { simulate } from './simulate';
