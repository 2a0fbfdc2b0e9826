import type { Meta, StoryObj } from '@storybook/react-vite'
import { LIMITS } from '../../../host/contract.ts'
import * as changed from '../../../test/web/change-fixtures.ts'
import { NoCheckpoints } from './NoCheckpoints.tsx'

const meta = {
  component: NoCheckpoints,
  args: { gap: changed.outsideGit.gap },
} satisfies Meta<typeof NoCheckpoints>

export default meta
type Story = StoryObj<typeof meta>

export const OutsideGit: Story = {}
export const FileTooLarge: Story = {
  args: { gap: { reason: 'file-too-large', detail: 'data/dump.sql', limit: LIMITS.checkpointFileBytes } },
}
export const OldGit: Story = { args: { gap: { reason: 'old-git', detail: '2.24' } } }
export const Failed: Story = { args: { gap: { reason: 'failed', detail: 'No space left on device' } } }
