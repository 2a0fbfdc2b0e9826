/** Finds files by their exact names and through no link, neither of which `lstat` does. */
import { type Dirent, readdirSync } from 'node:fs'
import { isMissing } from './git.ts'
import { foldersOf, onDisk, type RawPath } from './paths.ts'

/** Reads each folder once. */
export class Folders {
  readonly root: RawPath
  readonly #read = new Map<RawPath, Map<RawPath, Dirent>>()

  constructor(root: RawPath) {
    this.root = root
  }

  entryAt(path: RawPath): Dirent | undefined {
    return foldersOf(path).every(folder => this.#named(folder)?.isDirectory()) ? this.#named(path) : undefined
  }

  /** All that is not a folder in this one, at any depth. `isPassedOver` gets a folder's path with a final `/`. */
  filesIn(folder: RawPath, isPassedOver: (path: RawPath) => boolean = () => false): RawPath[] {
    return [...this.#entriesOf(`${folder}/`)].flatMap(([name, entry]) => {
      const path = `${folder}/${name}`
      if (isPassedOver(entry.isDirectory() ? `${path}/` : path)) return []
      return entry.isDirectory() ? this.filesIn(path, isPassedOver) : path
    })
  }

  #named(path: RawPath): Dirent | undefined {
    const folder = path.slice(0, path.lastIndexOf('/') + 1)
    return this.#entriesOf(folder).get(path.slice(folder.length))
  }

  #entriesOf(folder: RawPath): Map<RawPath, Dirent> {
    return this.#read.get(folder) ?? this.#read.set(folder, entriesOf(onDisk(this.root, folder))).get(folder)!
  }
}

function entriesOf(folder: string | Buffer): Map<RawPath, Dirent> {
  try {
    return new Map(readdirSync(folder, { withFileTypes: true, encoding: 'latin1' }).map(entry => [entry.name, entry]))
  } catch (error) {
    if (isMissing(error)) return new Map()
    throw error
  }
}
