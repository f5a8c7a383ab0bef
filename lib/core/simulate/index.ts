export { CommandReader, flattened, onlyReads } from './commands';
export { readPlaybookCommand } from './commands/ansible';
export { readSshCall } from './commands/ssh';
export { containersIn, type Container } from './commands/wrappers';
export { simulate } from './simulate';
