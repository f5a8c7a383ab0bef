export { isSecretName, MASK } from './names';
export { LineMasker, maskText } from './text';
export { maskValue } from './values';
export { secretsOf, type Audience } from './inventory-secrets';
