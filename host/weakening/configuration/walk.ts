/** What is gathered on the way from a check's command to the files that it depends on. */
import type { Work } from '../work.ts'
import type { Part } from './parts.ts'
import { type Tool, TOOLS } from './tools.ts'

export interface Reach {
  /** The files that the command leads to, with the parts of each that it uses. */
  files: Map<string, Part[]>
  /** With the directories that they run in. */
  tools: Map<Tool, Set<string>>
  /** Every word of every command on the way. */
  words: Set<string>
}

export interface Walk extends Reach {
  work: Work
  /** What was followed already, since scripts may call each other. */
  seen: Set<string>
}

export function isFirstVisit({ seen }: Walk, ...key: string[]): boolean {
  return seen.size < seen.add(JSON.stringify(key)).size
}

export function addFile({ files }: Walk, path: string, part: Part): void {
  files.set(path, [...(files.get(path) ?? []), part])
}

export function addTools({ tools }: Walk, directory: string, isStarted: (tool: Tool) => boolean): void {
  for (const tool of TOOLS.filter(isStarted)) tools.set(tool, (tools.get(tool) ?? new Set<string>()).add(directory))
}

/** Where the trail is lost, any runner may be at its end. */
export const assumeRunners = (walk: Walk, directory: string): void => addTools(walk, directory, tool => tool.runsTests)
