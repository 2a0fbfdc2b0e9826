import { onOneDsh } from './host.ts'

onOneDsh({
  fresh: () => import('./fresh.cases.ts'),
  retry: () => import('./retry.cases.ts'),
  choices: () => import('./choices.cases.ts'),
})
