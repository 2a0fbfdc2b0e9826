export interface Section {
  /** Stays the same when sections are renumbered or reordered. */
  id: string
  /** Empty for text before the first heading. */
  title: string
  level: number
  /** From 1, subsections included. */
  line: number
  lastLine: number
  /** Its opening words. */
  quote: string
}

export interface Span {
  text: string
  change?: 'added' | 'removed'
}

/** A `heading` is unchanged, and says where the next changes are. Only a `changed` passage has marked spans. */
export interface Passage {
  kind: 'heading' | 'changed' | 'added' | 'removed' | 'moved-here' | 'moved-away'
  spans: Span[]
}
