// Original file: relay/control/relay.proto


export interface Empty {
}

export interface Empty__Output {
}
