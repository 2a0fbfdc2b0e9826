/** The part of a compaction method's public types that the port and the panel share. */

export interface Localized {
  en: string
  zh?: string
}

export interface TextBlock {
  type: 'text'
  text: string
}

/** One of DSH's content blocks. */
export type Block = TextBlock | { type: string }

export type OptionValue = number | boolean | string | readonly string[]

export interface MethodOption {
  key: string
  type: 'number' | 'boolean' | 'string' | 'list'
  label: Localized
  default: OptionValue
  min?: number
  max?: number
  integer?: boolean
}
