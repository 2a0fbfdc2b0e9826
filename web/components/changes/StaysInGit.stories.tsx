import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { StaysInGit } from './StaysInGit.tsx'

const meta = { component: StaysInGit, args: {} } satisfies Meta<typeof StaysInGit>

export default meta
type Story = StoryObj<typeof meta>

export const Commits: Story = { args: { commits: changed.asides.commits } }
export const Staged: Story = { args: { staged: ['src/upload.ts'] } }
