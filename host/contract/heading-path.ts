/** "Phase 2 › Tests". A heading alone does not say which of several is meant. */
export function headingPath({ parents = [], heading }: { parents?: string[]; heading: string }): string {
  return [...parents, heading].join(' › ')
}
