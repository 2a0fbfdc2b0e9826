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
