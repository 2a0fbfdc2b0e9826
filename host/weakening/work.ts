/** The files that changed between two moments, and the way to their text. */

export interface FileEdit {
  path: string
  oldPath?: string
  isAdded: boolean
  isDeleted: boolean
}

/** The text of any file at one moment, by its path from the check's directory. Undefined if absent, binary or huge. */
export type Read = (path: string) => Promise<string | undefined>

export interface Work {
  edits: FileEdit[]
  before: Read
  after: Read
}

export const oldPathOf = (edit: FileEdit): string => edit.oldPath ?? edit.path

/** Reads each file once, with neither a BOM nor carriage returns. */
function cleanly(read: Read): Read {
  const texts = new Map<string, ReturnType<Read>>()
  const clean: Read = async path => (await read(path))?.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
  return path => {
    if (!texts.has(path)) texts.set(path, clean(path))
    return texts.get(path)!
  }
}

export const cleaned = ({ edits, before, after }: Work): Work => ({
  edits,
  before: cleanly(before),
  after: cleanly(after),
})

/** A file that is absent is empty. Undefined is left for one that cannot be read. */
export async function textsOf(edit: FileEdit, work: Work): Promise<[string | undefined, string | undefined]> {
  return [edit.isAdded ? '' : await work.before(oldPathOf(edit)), edit.isDeleted ? '' : await work.after(edit.path)]
}
