/** What a call did to a file. */
import type { ViewNode } from './types.ts'

export const PATH_KEYS = ['file_path', 'path']

export function stringArgument(args: unknown, keys: readonly string[]): string | undefined {
  return keys.map(key => (args as Record<string, unknown> | null)?.[key]).find(value => typeof value === 'string')
}

/** For the result of a successful call of one of DSH's file tools. */
export function fileAccessOf({
  toolName,
  args,
  isError,
}: ViewNode): { kind: 'read' | 'change'; path: string } | undefined {
  const path = stringArgument(args, PATH_KEYS)
  if (isError || path === undefined) return undefined
  if (toolName === 'read') return { kind: 'read', path }
  if (toolName === 'write' || toolName === 'edit') return { kind: 'change', path }
  if (toolName === 'str_replace_editor')
    return { kind: stringArgument(args, ['command']) === 'view' ? 'read' : 'change', path }
}

/** Line numbers. A result that has none stands for the range that was asked for. */
export type Lines = ReadonlySet<number | string>

/** As `read` and `str_replace_editor` write them. */
const NUMBERED_LINE = /^ *(\d+)(?::| {2})/gm

/** Taken from the result and not from the call, since a tool may return less than it was asked for. */
export function linesRead({ text, args }: ViewNode): Lines {
  const numbers = Array.from(text.matchAll(NUMBERED_LINE), ([, number]) => Number(number))
  const { offset, limit, view_range } = args as Record<string, unknown>
  return new Set<number | string>(numbers.length > 0 ? numbers : [JSON.stringify([offset, limit, view_range])])
}

export function firstLineAsked({ args }: ViewNode): number {
  const { offset, view_range } = args as Record<string, unknown>
  const first: unknown = Array.isArray(view_range) ? view_range[0] : offset
  return typeof first === 'number' ? first : 1
}
