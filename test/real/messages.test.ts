import { onOneDsh } from './host.ts'

onOneDsh({
  language: () => import('./language.cases.ts'),
  api: () => import('./api.cases.ts'),
  words: () => import('./words.cases.ts'),
  told: () => import('./told.cases.ts'),
  prompts: () => import('./prompts.cases.ts'),
})
