import { createContext, useContext } from 'react'
import type { DialogStore } from '../dialogStore.ts'

export const DialogContext = createContext<DialogStore | null>(null)

export function useDialogStore() {
  return useContext(DialogContext)!
}
