import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { difference } from '../../../test/web/edit-fixtures.ts'
import { Correction } from './Correction.tsx'

const meta = {
  component: Correction,
  args: { path: 'docs/plan.md', changes: difference.changes, isUsed: true, onChange: fn() },
} satisfies Meta<typeof Correction>

export default meta

export const Used: StoryObj<typeof meta> = {}
