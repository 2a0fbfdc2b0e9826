import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { planFiles } from '../../../test/web/plan-file-fixtures.ts'
import { PlanFileList } from './PlanFileList.tsx'

const meta = { component: PlanFileList, args: { found: planFiles, onOpen: fn() } } satisfies Meta<typeof PlanFileList>

export default meta
type Story = StoryObj<typeof meta>

export const Some: Story = {}
export const Opening: Story = { args: { opening: 'TODO.md' } }
export const None: Story = { args: { found: { ...planFiles, files: [] } } }
export const StoppedShort: Story = { args: { found: { ...planFiles, older: 12, stoppedShort: true } } }
