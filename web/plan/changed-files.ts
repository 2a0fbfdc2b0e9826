import type { ChangedFile } from '../../host/contract.ts'

/** A list shows only its first files until asked, so those that somebody else may have changed come first. */
export const markedFirst = (files: ChangedFile[]): ChangedFile[] => [
  ...files.filter(({ author }) => author),
  ...files.filter(({ author }) => !author),
]
