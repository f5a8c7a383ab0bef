export { Secrets, secretsOf, type Audience } from './inventory-secrets';
export { withoutMisplacedValue } from './known-variables';
export { isSecretName, MASK } from './names';
export { maskText } from './text';
export { maskValue, textOf, withoutCiphertext } from './values';
