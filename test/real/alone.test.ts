import { onOneDsh } from './host.ts'

onOneDsh({
  'needs-user': () => import('./needs-user.cases.ts'),
  'bounds': () => import('./bounds.cases.ts'),
})
