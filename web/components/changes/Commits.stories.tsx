import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { Commits } from './Commits.tsx'

const meta = { component: Commits, args: { title: 'Commits', commits: changed.asides.commits! } } satisfies Meta<
  typeof Commits
>

export default meta
type Story = StoryObj<typeof meta>

export const Two: Story = {}
