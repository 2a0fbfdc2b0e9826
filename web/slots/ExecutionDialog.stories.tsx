import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../test/web/fixtures.ts'
import { pressing } from '../../test/web/play.ts'
import { changes, comment, revising, revision } from '../../test/web/revision-fixtures.ts'
import { never, refuse, type Replies } from '../../test/web/stage.ts'
import type { DialogData, Preview } from '../../host/contract.ts'
import { ExecutionDialog } from './ExecutionDialog.tsx'

const replying = (replies: Replies) => ({ parameters: { replies } })
const about = (data: Partial<DialogData>) => replying({ dialog: () => fixtures.dialogData(data) })
const previewing = (preview: Partial<Preview>) => replying({ preview: request => fixtures.preview(request, preview) })

const meta = {
  component: ExecutionDialog,
  parameters: { dialog: { sessionId: 'source' } },
} satisfies Meta<typeof ExecutionDialog>

export default meta
type Story = StoryObj<typeof meta>

export const Pending: Story = {}
export const Loading: Story = { ...replying({ dialog: never }) }
export const NoPlan: Story = { ...replying({ dialog: refuse({ code: 'no-plan' }) }) }
export const Redrafted: Story = {
  ...about({ revising: revising({ draft: { since: 'draft', changes, answered: [] } }) }),
}
export const Edited: Story = { ...about({ revising: revising({ revision, comments: [comment] }) }) }
export const Editing: Story = { play: pressing('editor.open') }
export const Reopened: Story = {
  ...about({ standing: { state: 'reopenable', turnRunning: false }, saidSince: fixtures.earlier }),
}
export const TurnRunning: Story = { ...about({ standing: { state: 'reopenable', turnRunning: true } }) }
export const Starting: Story = { ...replying({ execute: never }), play: pressing('routes.in-place.action') }
export const Refused: Story = {
  ...replying({ execute: refuse({ code: 'model-unavailable' }) }),
  play: pressing('routes.in-place.action'),
}
export const Compacting: Story = { ...replying({ execute: never }), play: pressing('routes.compact.action') }
export const SummaryFailed: Story = {
  ...replying({ execute: refuse({ code: 'summary-failed' }) }),
  play: pressing('routes.compact.action'),
}
export const Fresh: Story = { play: pressing('routes.fresh.action') }
export const FreshLoading: Story = { ...Fresh, ...replying({ preview: never }) }
export const FreshFailed: Story = { ...Fresh, ...replying({ preview: refuse({ code: 'preset-unavailable' }) }) }
export const FreshPlanTooLarge: Story = {
  ...Fresh,
  ...previewing({ obstacle: { code: 'plan-too-large', limit: 128_000, actual: 131_072 } }),
}
export const FreshDoesNotFit: Story = { ...Fresh, ...previewing({ contextTokens: 2_000_000 }) }
export const FreshImagesForATextModel: Story = {
  ...Fresh,
  ...previewing({ images: [{ id: 'image-1', name: 'error.png' }] }),
}
export const Stalled: Story = { ...about({ standing: { state: 'stalled', failure: { code: 'interrupted' } } }) }
export const AlreadyExecuted: Story = { ...about({ standing: { state: 'executed', sessionId: 'target' } }) }
