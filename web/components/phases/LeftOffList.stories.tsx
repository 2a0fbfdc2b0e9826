import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { LeftOffList } from './LeftOffList.tsx'

const meta = { component: LeftOffList, args: { leftOff, onUse: fn() } } satisfies Meta<typeof LeftOffList>

export default meta
type Story = StoryObj<typeof meta>

export const Offered: Story = {}
export const OnlyRead: Story = { args: { leftOff: leftOff.slice(0, 1), onUse: undefined } }
