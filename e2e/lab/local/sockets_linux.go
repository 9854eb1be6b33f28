package local

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"syscall"

	gopsnet "github.com/shirou/gopsutil/v4/net"
	"golang.org/x/sys/unix"
)

func newSocketTable() (socketTable, error) { return &inodeTable{seen: map[string]bool{}}, nil }

// inodeTable finds the owner of a socket by its inode.
type inodeTable struct {
	// seen holds the descriptors, as paths under /proc, that have been read before.
	seen map[string]bool
}

func (t *inodeTable) owner(pids []int, c connection) (int, error) {
	inode, err := socketInode(c.client, c.server)
	if err != nil {
		return ownerByListing(pids, c.client, c.server), nil //nolint:nilerr // not every kernel has sock_diag
	}
	want := fmt.Sprintf("socket:[%d]", inode)
	// A new connection usually has a new descriptor, and an instance may have thousands of old ones.
	for _, seenBefore := range []bool{false, true} {
		for _, pid := range pids {
			dir := fmt.Sprintf("/proc/%d/fd/", pid)
			descriptors, _ := os.ReadDir(dir) // the process may have exited
			for _, descriptor := range descriptors {
				path := dir + descriptor.Name()
				if t.seen[path] != seenBefore {
					continue
				}
				t.seen[path] = true
				if target, _ := os.Readlink(path); target == want {
					return pid, nil
				}
			}
		}
	}
	return 0, nil
}

// ownerByListing returns the process, among pids, that has a socket from client to server, or 0.
// It needs only /proc, but reads every connection of each process.
func ownerByListing(pids []int, client, server netip.AddrPort) int {
	for _, pid := range pids {
		connections, _ := gopsnet.ConnectionsPid("tcp", int32(pid)) // the process may have exited
		for _, connection := range connections {
			if connection.Laddr.Port == uint32(client.Port()) && connection.Raddr.Port == uint32(server.Port()) {
				return pid
			}
		}
	}
	return 0
}

// diagRequest is the kernel's nlmsghdr and inet_diag_req_v2. Ports and addresses are in network order.
type diagRequest struct {
	Header                      unix.NlMsghdr
	Family, Protocol, Ext, _    uint8
	States                      uint32
	SourcePort, DestinationPort [2]byte
	Source, Destination         [16]byte
	Interface                   uint32
	Cookie                      [2]uint32
}

// inodeOffset is that of idiag_inode in the kernel's inet_diag_msg.
const inodeOffset = 68

// socketInode asks sock_diag for one IPv4 socket, which spares reading the whole TCP table.
func socketInode(source, destination netip.AddrPort) (uint32, error) {
	const anything = ^uint32(0)
	request := diagRequest{Family: unix.AF_INET, Protocol: unix.IPPROTO_TCP, States: anything, Cookie: [2]uint32{anything, anything}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	binary.BigEndian.PutUint16(request.SourcePort[:], source.Port())
	binary.BigEndian.PutUint16(request.DestinationPort[:], destination.Port())
	copy(request.Source[:], source.Addr().Unmap().AsSlice())
	copy(request.Destination[:], destination.Addr().Unmap().AsSlice())
	packet, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return 0, err
	}

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	if err := unix.Sendto(fd, packet, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return 0, err
	}
	reply := make([]byte, os.Getpagesize())
	n, _, err := unix.Recvfrom(fd, reply, 0)
	if err != nil {
		return 0, err
	}
	messages, err := syscall.ParseNetlinkMessage(reply[:n])
	if err != nil || len(messages) == 0 || messages[0].Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(messages[0].Data) < inodeOffset+4 {
		return 0, errors.Join(err, errors.New("sock_diag does not know the socket"))
	}
	return binary.NativeEndian.Uint32(messages[0].Data[inodeOffset:]), nil
}
