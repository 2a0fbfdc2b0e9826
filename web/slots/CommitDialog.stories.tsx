import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import type { CommitPreview } from '../../host/contract.ts'
import { commitPreview, omitted, unsure } from '../../test/web/commit-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { CommitDialog } from './CommitDialog.tsx'

const meta = {
  component: CommitDialog,
  args: { sessionId: 'source', run: runs.finished, onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof CommitDialog>

export default meta
type Story = StoryObj<typeof meta>

const previewing = (changed: Partial<CommitPreview>): Story => ({
  parameters: {
    replies: {
      ...runs.replies([]),
      'run.commitPreview': () => ({ ...commitPreview, verdict: runs.verdict(), ...changed }),
    },
  },
})

export const EachPhase = previewing({})
export const Unfinished = previewing({ verdict: null })
export const WithFilesLeftOut = previewing({ omitted, unsure, signs: true })
export const ChangedSinceTheCheck = previewing({ verdict: runs.verdict({ changed: true }) })
export const WithoutIdentity = previewing({ obstacle: { code: 'no-identity' } })
export const NothingLeft = previewing({ each: [], all: { message: '', files: [] } })
