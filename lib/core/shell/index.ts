export { Options, optionSpec, readOptions, type OptionSpec } from './options';
export { parseScript, type Pipeline, type SimpleCommand } from './parse';
export { allOf, asWord, commandLine, pipeline, quote, sedLiteral, sh, Shell } from './quoting';
export { applySed, onlyPrints, type SedProgram } from './sed';
export { isLiteral, UNKNOWN, UnreadableShell, type ShellVariables, type Word } from './words';
