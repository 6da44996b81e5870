package decant;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Reads and writes as src/base/wire.h does: 8 little-endian bytes a number, and a length before bytes. */
final class Wire {
  private Wire() {}

  static long number(DataInputStream in) throws IOException {
    return Long.reverseBytes(in.readLong());
  }

  static int count(DataInputStream in) throws IOException {
    return Math.toIntExact(number(in));
  }

  static long[] numbers(DataInputStream in) throws IOException {
    long[] numbers = new long[count(in)];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = number(in);
    }
    return numbers;
  }

  static byte[] bytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[count(in)];
    in.readFully(bytes);
    return bytes;
  }

  static byte[][] list(DataInputStream in) throws IOException {
    byte[][] list = new byte[count(in)][];
    for (int i = 0; i < list.length; i++) {
      list[i] = bytes(in);
    }
    return list;
  }

  static String text(DataInputStream in) throws IOException {
    return new String(bytes(in), StandardCharsets.UTF_8);
  }

  static void write(DataOutputStream out, long number) throws IOException {
    out.writeLong(Long.reverseBytes(number));
  }

  static void write(DataOutputStream out, byte[] bytes) throws IOException {
    write(out, bytes.length);
    out.write(bytes);
  }

  /** The first two numbers of a frame are all that is not opaque. */
  static long channelOf(byte[] frame) {
    return ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).getLong(0);
  }

  static long bucketOf(byte[] frame) {
    return ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).getLong(8);
  }
}
