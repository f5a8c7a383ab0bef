export function quorumOf(voters: number): number {
  return Math.floor(voters / 2) + 1;
}

/** How many more members may fail before writes stop. */
export function failuresTolerated(voters: number, up: number = voters): number {
  return Math.max(0, up - quorumOf(voters));
}
