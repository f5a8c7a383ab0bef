export { isSecretName, MASK } from './names';
export { maskText } from './text';
export { maskValue } from './values';
